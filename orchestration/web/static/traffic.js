// The traffic page: the cells of one period on a map, a slider through the periods, routes and alerts.
import { el, find, getJson, latestOnly, percent, svg, table, words } from "./dom.js";
import { createMap } from "./map.js";

const { degrees, hours, levels, threshold } = Object.fromEntries(
  Object.entries(find("#traffic").dataset).map(([name, value]) => [name, Number(value)]),
);
const FIGURES = ["level", "ships", "ships_under_way", "ships_stopped", "mean_speed", "median_distance", "encounters", "open_flags", "wind_speed", "wave_height"];
const UNITS = { mean_speed: " (kn)", median_distance: " (nm)", wind_speed: " (m/s)", wave_height: " (m)" };
const MOST_LISTED = 50;

// Each scale gives the lower edge of each colour. Colours darken steadily, so their order needs no sense of hue.
const byLevel = { field: "level", edges: Array.from({ length: levels }, (_, index) => index + 0.5), label: (edge) => edge + 0.5 };
const byShips = { field: "ships", edges: [0.5, 2, 5, 10, 20, 50], label: (edge) => `${Math.ceil(edge)}+` };
const SCALES = {
  level: byLevel,
  ships: byShips,
  forecast: levels ? byLevel : byShips,
  accident_probability: {
    field: "accident_probability",
    edges: [0, 0.125, 0.25, 0.5, 1, 2].map((share) => share * threshold),
    label: (edge) => `${Number((100 * edge).toPrecision(2))}%+`,
  },
};
const colour = (step, steps) => `hsl(${52 - (58 * step) / (steps - 1)} 88% ${80 - (52 * step) / (steps - 1)}%)`;
const moment = (text) => Date.parse(`${text}Z`);
const clock = (text) => text.slice(0, 16).replace("T", " ");
const keyOf = (cell) => `${cell.cell_y},${cell.cell_x}`;

const map = createMap(find("#map"));
const [cellLayer, routeLayer, shipLayer] = [svg("g"), svg("g"), svg("g")];
map.layer.append(cellLayer, routeLayer, shipLayer);
const [slider, choice, newest] = [find("#period"), find("#colour"), latestOnly()];
let [overview, shown, chosen, playing, framed] = [null, { cells: [] }, null, null, null];

function complain(error) {
  Object.assign(find("#error"), { hidden: false, textContent: error.message });
}

async function showPeriod() {
  const period = overview.periods[slider.value];
  shown = { period, ...(await newest(getJson(`/api/traffic/cells?period=${period.period_start}`))) };
  find("#error").hidden = true;
  draw();
}

function draw() {
  const { period, cells, forecast = [] } = shown;
  const isForecast = choice.value === "forecast" || period.simulated;
  const scale = SCALES[period.simulated && choice.value !== "ships" ? "forecast" : choice.value];
  const rows = (isForecast ? forecast : cells).filter((cell) => cell[scale.field] >= scale.edges[0]);
  cellLayer.replaceChildren(...rows.toSorted((a, b) => rank(a) - rank(b)).map((cell) => drawCell(cell, scale)));
  find("#when").textContent = `${clock(period.period_start)} UTC, ${hours} h`;
  find("#status").textContent = status(period, isForecast, forecast);
  slider.setAttribute("aria-valuetext", find("#when").textContent);
  const key = (edge, step) =>
    el("span", {}, el("i", { class: "key", style: `background: ${colour(step, scale.edges.length)}` }), ` ${scale.label(edge)}`);
  const outlined = threshold ? el("small", {}, "Outlined cells are on alert for accidents.") : "";
  find("#legend").replaceChildren(`${words(scale.field)}:`, ...scale.edges.flatMap((edge, step) => [" ", key(edge, step)]), outlined);
  routeLayer.style.display = find("#routes").checked ? "" : "none";
  drawShips(period);
  describeCell(cells, forecast);
  frame(cells.length ? cells : forecast);
}

const rank = (cell) => 2 * (keyOf(cell) === chosen) + Boolean(cell.alert);

function status(period, isForecast, forecast) {
  if (period.simulated) return "Simulated: the mean of 100 paths.";
  if (isForecast) return forecast.length ? "Forecast from the period before." : "No forecast: this period was fitted on, or follows a gap.";
  return period.observed ? "" : "AIS covers only part of this period: an empty cell may have had ships.";
}

function drawCell(cell, scale) {
  const step = scale.edges.findLastIndex((edge) => cell[scale.field] >= edge);
  const onAlert = cell.alert && find("#alerts").checked;
  return svg("rect", {
    class: `cell${onAlert ? " alert" : ""}${keyOf(cell) === chosen ? " chosen" : ""}`,
    x: cell.cell_x * degrees,
    y: -(cell.cell_y + 1) * degrees,
    width: degrees,
    height: degrees,
    fill: colour(step, scale.edges.length),
    onclick: () => ((chosen = keyOf(cell)), draw()),
  });
}

function describeCell(cells, forecast) {
  if (!chosen) return;
  const [seen, expected] = [cells, forecast].map((rows) => rows.find((cell) => keyOf(cell) === chosen) ?? {});
  const range = (name) => (expected[`${name}_low`] == null ? "" : ` (${expected[`${name}_low`].toFixed(0)}–${expected[`${name}_high`].toFixed(0)})`);
  const rows = FIGURES.filter((name) => (seen[name] ?? expected[name]) != null).map((name) => [
    words(name) + (UNITS[name] ?? ""),
    seen[name],
    expected[name] == null ? null : expected[name].toFixed(1) + range(name),
  ]);
  if (seen.accident_probability != null) rows.push(["accident probability", percent(seen.accident_probability, 3), null]);
  const centre = chosen.split(",").map((index) => Number(((Number(index) + 0.5) * degrees).toFixed(4)));
  const body = rows.length ? table(["", "Observed", "Forecast"], rows) : el("p", { class: "muted" }, "No ship was seen here then.");
  find("#cell").replaceChildren(el("h3", {}, `Cell at ${centre.join(", ")}`), body);
}

/** A dot at the ship, and a line to the circle in which it is expected half an hour later. */
function drawShips(period) {
  const [start, end] = [moment(period.period_start), moment(period.period_start) + hours * 3.6e6];
  const isNow = (ship) => moment(ship.reported_at) < end && moment(ship.until ?? ship.reported_at) >= start;
  const ships = [...overview.predictions, ...(find("#alerts").checked ? overview.alerts : [])].filter(isNow);
  const drawShip = (ship) => {
    const [here, ry] = [`M${ship.longitude},${-ship.latitude}`, ship.radius_miles / 60];
    const [cx, cy] = [ship.predicted_longitude, -ship.predicted_latitude];
    return svg(
      "g",
      { class: ship.kind ? "ship alert" : "ship" },
      svg("path", { d: `${here}h1e-5`, class: "here" }),
      svg("path", { d: `${here}L${cx},${cy}` }),
      svg("ellipse", { cx, cy, ry, rx: ry / Math.cos((cy * Math.PI) / 180) }),
    );
  };
  shipLayer.replaceChildren(...ships.map(drawShip));
}

/** The view stays as it is, unless the period's cells lie somewhere else altogether. */
function frame(cells) {
  if (!cells.length) return;
  const [xs, ys] = ["cell_x", "cell_y"].map((name) => cells.map((cell) => cell[name]));
  const box = [Math.min(...xs) - 2, Math.min(...ys) - 2, Math.max(...xs) + 3, Math.max(...ys) + 3].map((index) => index * degrees);
  if (framed && box[0] < framed[2] && box[2] > framed[0] && box[1] < framed[3] && box[3] > framed[1]) return;
  map.fit((framed = box));
}

function drawTimeline(periods) {
  const most = periods.reduce((top, period) => Math.max(top, period.ships), 1);
  const bars = { observed: "", partial: "", simulated: "", gap: "" };
  periods.forEach((period, at) => {
    bars[period.simulated ? "simulated" : period.observed ? "observed" : "partial"] += `M${at - 0.5},1h1v${-Math.sqrt(period.ships / most)}h-1z`;
    const follows = !at || moment(period.period_start) - moment(periods[at - 1].period_start) === hours * 3.6e6;
    if (!follows) bars.gap += `M${at - 0.5},1h${periods.length / 800}V0h${-periods.length / 800}z`;
  });
  const names = { observed: "Ships", partial: "Partly covered", simulated: "Simulated", gap: "No data here" };
  find("#timeline").setAttribute("viewBox", `0 0 ${Math.max(periods.length - 1, 1)} 1`);
  find("#timeline").append(...Object.entries(bars).map(([kind, d]) => svg("path", { class: kind, d }, svg("title", {}, names[kind]))));
}

function drawRoutes(routes) {
  const most = Math.max(...routes.map((link) => link.weight));
  const line = (link) => `M${link.longitude},${-link.latitude}L${link.to_longitude},${-link.to_latitude}`;
  const sameSide = routes.filter((link) => Math.abs(link.longitude - link.to_longitude) < 180);
  routeLayer.append(...sameSide.map((link) => svg("path", { class: "route", d: line(link), "stroke-width": 0.3 + 4 * Math.sqrt(link.weight / most) })));
}

function listAlerts(alerts) {
  const visit = (alert) => {
    slider.value = overview.periods.findIndex((period) => period.period_start === alert.period_start);
    chosen = keyOf(alert);
    showPeriod().catch(complain);
  };
  const item = (alert) =>
    el("button", { type: "button", onclick: () => visit(alert) }, `${alert.name ?? `Ship ${alert.mmsi}`}: ${words(alert.kind)}`, el("small", {}, `${clock(alert.reported_at)} to ${clock(alert.until)}`));
  const more = alerts.length > MOST_LISTED ? `The latest ${MOST_LISTED} of ${alerts.length}.` : alerts.length ? "" : "None.";
  find("#ships").append(...alerts.slice(-MOST_LISTED).reverse().map(item), el("small", {}, more));
}

function togglePlay() {
  const advance = () => {
    slider.value = (Number(slider.value) + 1) % overview.periods.length;
    showPeriod().catch(complain);
  };
  playing = playing ? clearInterval(playing) : setInterval(advance, 500);
  find("#play").textContent = playing ? "Pause" : "Play";
}

async function start() {
  overview = await getJson("/api/traffic");
  const latest = overview.periods.findLastIndex((period) => period.observed);
  slider.max = overview.periods.length - 1;
  slider.value = latest < 0 ? slider.max : latest;
  slider.oninput = () => showPeriod().catch(complain);
  for (const control of ["#colour", "#routes", "#alerts"]) find(control).onchange = draw;
  find("#play").onclick = togglePlay;
  drawTimeline(overview.periods);
  drawRoutes(overview.routes);
  listAlerts(overview.alerts);
  await showPeriod();
}

start().catch(complain);
