// The traffic page: the cells of one period, a slider through the periods, and ships on alert. The address holds the view.
import { el, find, getJson, latestOnly, percent, svg, table, words } from "./dom.js";
import { createMap } from "./map.js";
import { SCALES, alertKey, degrees, drawCells, drawRoutes, drawScale, drawShip, hours, keyOf, levels } from "./traffic-map.js";
import { dayAndTime, drawTimeline, moment, periodName } from "./traffic-time.js";

const FIGURES = {
  level: "Danger level",
  ships: "Ships",
  ships_under_way: "Under way",
  ships_stopped: "Stopped",
  mean_speed: "Mean speed, knots",
  median_distance: "Miles between ships",
  encounters: "Close encounters",
  open_flags: "Flags of convenience",
  wind_speed: "Wind, m/s",
  wave_height: "Waves, m",
};
const [MOST_ALERTS, MOST_CELLS, REACH_PIXELS] = [50, 8, 10];

const asked = new URLSearchParams(location.search);
const [slider, choice, newest] = [find("#period"), find("#colour"), latestOnly()];
let [overview, shown, playing, framed] = [null, null, null, null];
let chosen = { cell: asked.get("cell")?.match(/^-?\d+,-?\d+$/)?.[0] };
let view = asked.get("map")?.split(",").map(Number);
if (view?.length !== 3 || !view.every(Number.isFinite)) view = null;

const map = createMap(find("#map"), { onClick: pick, onMove: (moved) => shown && ((view = moved), remember()) });
const [cellLayer, routeLayer, shipLayer] = [svg("g"), svg("g"), svg("g")];
map.layer.append(cellLayer, routeLayer, shipLayer);

const shipName = (ship) => ship.name ?? `Ship ${ship.mmsi}`;
const centreOf = (key) => key.split(",").map((index) => (Number(index) + 0.5) * degrees);
const inDegrees = (latitude, longitude) =>
  `${Math.abs(latitude).toFixed(2)}° ${latitude < 0 ? "S" : "N"}, ${Math.abs(longitude).toFixed(2)}° ${longitude < 0 ? "W" : "E"}`;
const counted = (number, noun) => `${Number(number.toFixed(1))} ${noun}${number === 1 ? "" : "s"}`;
const capital = (text) => text[0].toUpperCase() + text.slice(1);

function complain(error) {
  Object.assign(find("#error"), { hidden: false, textContent: error.message });
}

function remember() {
  const parts = {
    period: shown.period.period_start,
    colour: choice.value,
    cell: chosen.cell,
    alert: chosen.alert && alertKey(chosen.alert),
    routes: !find("#routes").checked && "off",
    alerts: !find("#alerts").checked && "off",
    map: view?.map((value) => value.toFixed(4)).join(","),
  };
  history.replaceState(null, "", `?${new URLSearchParams(Object.entries(parts).filter(([, value]) => value))}`);
}

async function showPeriod() {
  const period = overview.periods[slider.value];
  shown = { period, forecast: [], ...(await newest(getJson(`/api/traffic/cells?period=${period.period_start}`))) };
  find("#error").hidden = true;
  frame(shown.cells.length ? shown.cells : shown.forecast);
  draw();
}

function draw() {
  const { period, cells, forecast } = shown;
  const isForecast = choice.value === "forecast" || period.simulated;
  const scale = SCALES[!isForecast || choice.value === "ships" ? choice.value : levels ? "level" : "ships"];
  const rows = (isForecast ? forecast : cells).filter((cell) => cell.ships >= 0.5);
  cellLayer.replaceChildren(...drawCells(rows, scale, chosen.cell, find("#alerts").checked));
  routeLayer.style.display = find("#routes").checked ? "" : "none";
  shipLayer.replaceChildren(...shipsNow().map((ship) => drawShip(ship, ship === chosen.alert && shipName(ship))));
  find("#scale").replaceChildren(...drawScale(scale));
  find("#when").textContent = periodName(period);
  find("#status").textContent = status(period, isForecast, forecast);
  slider.setAttribute("aria-valuetext", periodName(period));
  listCells(rows, scale.field);
  describeChosen();
  remember();
}

function status(period, isForecast, forecast) {
  if (period.simulated) return "After the data ends: the mean of 100 simulations.";
  if (isForecast) return forecast.length ? "Forecast from the period before." : "No forecast: this period was fitted on, or follows a gap.";
  return period.observed ? "" : "AIS covers only part of this period: an empty cell may have had ships.";
}

function shipsNow() {
  const start = moment(shown.period.period_start);
  const isNow = (ship) => moment(ship.reported_at) < start + hours * 3.6e6 && moment(ship.until ?? ship.reported_at) >= start;
  return [...overview.predictions, ...(find("#alerts").checked ? overview.alerts : [])].filter(isNow);
}

/** A click takes a ship on alert if one is within reach, and else the cell. */
function pick(longitude, latitude, degreesPerPixel) {
  if (!shown) return;
  const isNear = (ship) => ship.kind && Math.hypot(ship.longitude - longitude, ship.latitude - latitude) < REACH_PIXELS * degreesPerPixel;
  const alert = shipsNow().find(isNear);
  chosen = alert ? { alert } : { cell: [latitude, longitude].map((value) => Math.floor(value / degrees)).join(",") };
  draw();
}

function goTo(longitude, latitude, degreesAcross) {
  map.show((view = [longitude, latitude, degreesAcross]));
  find("#map").scrollIntoView({ block: "nearest" });
}

function listCells(rows, field) {
  const worst = rows.toSorted((a, b) => b[field] - a[field] || (b.encounters ?? 0) - (a.encounters ?? 0) || b.ships - a.ships);
  const item = (cell) => {
    const [latitude, longitude] = centreOf(keyOf(cell));
    const onclick = () => {
      chosen = { cell: keyOf(cell) };
      goTo(longitude, latitude, view?.[2] ?? Math.min(2 * (framed[2] - framed[0]), 20 * degrees));
      draw();
    };
    const figures = [
      field === "accident_probability" && percent(cell[field], 3),
      cell.level && `level ${Number(cell.level.toFixed(1))}`,
      counted(cell.ships, "ship"),
      cell.encounters && counted(cell.encounters, "close encounter"),
    ];
    const attributes = { type: "button", onclick, "data-cell": keyOf(cell), "aria-pressed": keyOf(cell) === chosen.cell };
    const name = capital(cell.place ?? inDegrees(latitude, longitude));
    return el("li", {}, el("button", attributes, name, el("small", {}, figures.filter(Boolean).join(", "))));
  };
  const focused = document.activeElement.closest("#worst button")?.dataset.cell;
  find("#ranking").textContent = field === "ships" ? "Busiest cells in this period" : "Most dangerous cells in this period";
  find("#worst").replaceChildren(...worst.slice(0, MOST_CELLS).map(item));
  if (focused) find(`#worst [data-cell="${focused}"]`)?.focus({ preventScroll: true });
}

function describeChosen() {
  const parts = chosen.alert ? describeAlert(chosen.alert) : chosen.cell ? describeCell(chosen.cell) : [];
  find("#chosen").hidden = !parts.length;
  find("#details").replaceChildren(...parts);
}

function describeAlert(alert) {
  const place = [alert.place, inDegrees(alert.latitude, alert.longitude)];
  const facts = {
    Why: capital(alert.reason ?? words(alert.kind)),
    Where: capital([...new Set(place.filter(Boolean))].join("; ")),
    From: `${dayAndTime(alert.reported_at)} UTC`,
    Until: `${dayAndTime(alert.until)} UTC`,
    Speed: `${alert.speed.toFixed(1)} knots`,
    "In 30 min": `Within ${alert.radius_miles.toFixed(2)} miles of ${inDegrees(alert.predicted_latitude, alert.predicted_longitude)}`,
    ...(alert.name && { MMSI: String(alert.mmsi) }),
  };
  return [el("h3", {}, shipName(alert)), el("dl", {}, Object.entries(facts).flatMap(([name, fact]) => [el("dt", {}, name), el("dd", {}, fact)]))];
}

function describeCell(key) {
  const [seen, expected] = [shown.cells, shown.forecast].map((rows) => rows.find((cell) => keyOf(cell) === key) ?? {});
  const range = (name) => (expected[`${name}_low`] == null ? "" : ` (${expected[`${name}_low`].toFixed(0)}–${expected[`${name}_high`].toFixed(0)})`);
  const rows = Object.entries(FIGURES)
    .filter(([name]) => (seen[name] ?? expected[name]) != null)
    .map(([name, label]) => [label, seen[name], expected[name] == null ? null : expected[name].toFixed(1) + range(name)]);
  if (seen.accident_probability != null) rows.push(["Chance of an accident", percent(seen.accident_probability, 3), null]);
  const place = seen.place ?? expected.place;
  return [
    el("h3", {}, capital(place ?? "Cell"), el("small", {}, inDegrees(...centreOf(key)))),
    rows.length ? table(["", "Observed", "Forecast"], rows) : el("p", { class: "muted" }, "No ship was seen here then."),
  ];
}

/** The view stays as it is, unless the period's cells lie somewhere else altogether. */
function frame(cells) {
  if (!cells.length) return;
  const [xs, ys] = ["cell_x", "cell_y"].map((name) => cells.map((cell) => cell[name]));
  const box = [Math.min(...xs) - 1, Math.min(...ys) - 1, Math.max(...xs) + 2, Math.max(...ys) + 2].map((index) => index * degrees);
  if (framed && box[0] < framed[2] && box[2] > framed[0] && box[1] < framed[3] && box[3] > framed[1]) return;
  const isFirst = !framed;
  map.fit((framed = box));
  if (isFirst && view) map.show(view);
}

function listAlerts(alerts) {
  const visit = async (alert) => {
    slider.value = overview.periods.findIndex((period) => period.period_start === alert.period_start);
    [chosen, find("#alerts").checked] = [{ alert }, true];
    await showPeriod();
    goTo(alert.longitude, alert.latitude, Math.max(0.6, alert.radius_miles / 8));
  };
  const item = (alert) => {
    const [reason, onclick] = [alert.reason ?? words(alert.kind), () => visit(alert).catch(complain)];
    return el("li", {}, el("button", { type: "button", onclick }, `${shipName(alert)}: ${reason}`, el("small", {}, `${dayAndTime(alert.reported_at)} UTC`)));
  };
  find("#ships").append(...alerts.slice(-MOST_ALERTS).reverse().map(item));
  find("#more").textContent = alerts.length > MOST_ALERTS ? `The latest ${MOST_ALERTS} of ${alerts.length}.` : alerts.length ? "" : "None.";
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
  const { periods, alerts, routes } = overview;
  const wanted = [periods.findIndex((period) => period.period_start === asked.get("period")), periods.findLastIndex((period) => period.observed)];
  slider.max = periods.length - 1;
  slider.value = wanted.find((at) => at >= 0) ?? slider.max;
  if ([...choice.options].some((option) => option.value === asked.get("colour") && !option.disabled)) choice.value = asked.get("colour");
  for (const name of ["routes", "alerts"]) find(`#${name}`).checked = asked.get(name) !== "off";
  chosen.alert = alerts.find((alert) => alertKey(alert) === asked.get("alert"));
  drawTimeline(periods);
  routeLayer.append(...drawRoutes(routes));
  await showPeriod();
  listAlerts(alerts); // only now, or an early click would overtake that request, and nothing below would be reached
  slider.oninput = () => showPeriod().catch(complain);
  for (const control of ["#colour", "#routes", "#alerts"]) find(control).onchange = draw;
  find("#play").onclick = togglePlay;
  find("#close").onclick = () => ((chosen = {}), draw());
}

start().catch(complain);
