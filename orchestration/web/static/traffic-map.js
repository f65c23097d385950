// What the traffic page draws on its map: cells, routes and ships, and the legend to them.
import { el, find, svg } from "./dom.js";

export const { degrees, hours, levels, threshold } = Object.fromEntries(
  Object.entries(find("#traffic").dataset).map(([name, value]) => [name, Number(value)]),
);

// Each scale gives the lower edge of each colour. Colours darken steadily, so their order needs no sense of hue.
export const SCALES = {
  level: {
    field: "level",
    title: `Danger level, 1 (least) to ${levels}`,
    edges: Array.from({ length: levels }, (_, index) => index + 0.5),
    label: (edge) => edge + 0.5,
  },
  ships: { field: "ships", title: `Ships in ${hours} hours`, edges: [0.5, 2, 5, 10, 20, 50], label: (edge) => `${Math.ceil(edge)}+` },
  accident_probability: {
    field: "accident_probability",
    title: `Chance of an accident in ${hours} hours`,
    edges: [0, 0.125, 0.25, 0.5, 1, 2].map((share) => share * threshold),
    label: (edge) => `${Number((100 * edge).toPrecision(2))}%+`,
  },
};
const colour = (step, steps) => `hsl(${52 - (58 * step) / (steps - 1)} 88% ${80 - (52 * step) / (steps - 1)}%)`;

export const keyOf = (cell) => `${cell.cell_y},${cell.cell_x}`;
export const alertKey = (alert) => `${alert.mmsi},${alert.reported_at}`;

const square = (y, x, attributes) => svg("rect", { x: x * degrees, y: -(y + 1) * degrees, width: degrees, height: degrees, ...attributes });

export function drawCells(cells, scale, chosen, withAlerts) {
  const fill = (cell) => colour(scale.edges.findLastIndex((edge) => cell[scale.field] >= edge), scale.edges.length);
  const alertsOnTop = cells.toSorted((one, other) => Boolean(one.alert) - Boolean(other.alert));
  return [
    ...alertsOnTop.map((cell) =>
      square(cell.cell_y, cell.cell_x, { class: cell.alert && withAlerts ? "cell alert" : "cell", fill: fill(cell), "data-cell": keyOf(cell) }),
    ),
    chosen ? square(...chosen.split(",").map(Number), { class: "chosen" }) : "",
  ];
}

export function drawScale(scale) {
  const key = (edge, step) =>
    el("span", {}, el("i", { class: "key", style: `background: ${colour(step, scale.edges.length)}` }), ` ${scale.label(edge)}`);
  return [el("strong", {}, `${scale.title}:`), ...scale.edges.map(key)];
}

/** A dot at the ship, and a line to the circle in which it is expected half an hour later. */
export function drawShip(ship, label) {
  const [here, ry] = [`M${ship.longitude},${-ship.latitude}`, ship.radius_miles / 60];
  const [cx, cy] = [ship.predicted_longitude, -ship.predicted_latitude];
  return svg(
    "g",
    { class: `ship${ship.kind ? " alert" : ""}${label ? " picked" : ""}` },
    label && svg("path", { d: `${here}h1e-5`, class: "halo" }, svg("title", {}, label)),
    svg("path", { d: `${here}h1e-5`, class: "here" }),
    svg("path", { d: `${here}L${cx},${cy}` }),
    svg("ellipse", { cx, cy, ry, rx: ry / Math.cos((cy * Math.PI) / 180) }),
  );
}

export function drawRoutes(routes) {
  const most = Math.max(...routes.map((link) => link.weight));
  const line = (link) => `M${link.longitude},${-link.latitude}L${link.to_longitude},${-link.to_latitude}`;
  return routes
    .filter((link) => Math.abs(link.longitude - link.to_longitude) < 180)
    .map((link) => svg("path", { class: "route", d: line(link), "stroke-width": 0.3 + 4 * Math.sqrt(link.weight / most) }));
}
