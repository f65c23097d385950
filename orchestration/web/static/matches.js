// The matching accidents, on a map and in a table. Each row and dot leads to its accident's page.
import { el, find, getJson, latestOnly, svg, table, words } from "./dom.js";
import { createMap } from "./map.js";
import { label, variables } from "./model.js";
import { api, setting } from "./state.js";

const PAGE = 25;
const REACH_PIXELS = 10;
const ACCIDENT_COLUMNS = ["occurred_on", "reference", "ship_name", "accident_type", "severity", "deaths", "ship_type", "flag", "waters"];

const hasCasebook = "casebook" in find("#matches").dataset;
const newest = latestOnly();
const [others, marked] = [svg("path", { class: "dots" }), svg("path", { class: "dots up" })];
createMap(find("#map"), { onClick: hasCasebook ? openNearest : null }).layer.append(others, marked);

const pageOf = ({ accident_id }) => `/accident/${encodeURIComponent(accident_id)}`;
const selection = () => ({ since: setting("since"), until: setting("until"), ...(hasCasebook && { words: setting("words"), scope: "all" }) });

async function openNearest(longitude, latitude, degreesPerPixel) {
  const nearest = await getJson(api("matches/nearest", { ...selection(), longitude, latitude }));
  if (nearest && nearest.degrees <= REACH_PIXELS * degreesPerPixel) location.assign(pageOf(nearest));
}

function rowsTable(rows, involved) {
  const all = Object.keys(rows[0]);
  const isFilled = (name) => rows.some((row) => (row[name] ?? null) !== null);
  const columns = "reference" in rows[0] ? [...new Set([...ACCIDENT_COLUMNS, ...involved])].filter((name) => name === "reference" || isFilled(name)) : all;
  const cell = (name, row, value = row[name]) => {
    if (name === "occurred_on") return value?.slice(0, 10);
    if (name === "reference" && hasCasebook) return el("a", { href: pageOf(row) }, value ?? row.accident_id);
    if (value === null || typeof value === "number") return value;
    return variables.has(name) ? label(name, String(value)) : String(value);
  };
  const headers = columns.map((name) => variables.get(name)?.label ?? words(name).replace(/^./, (first) => first.toUpperCase()));
  return table(headers, rows.map((row) => columns.map((name) => cell(name, row))));
}

find("#match-rows").onclick = ({ target }) => target.closest("a") || String(getSelection()) || target.closest("tr")?.querySelector("a")?.click();

/** `involved` names the variables of the question, which get columns of their own; `caption` tells the scenario. */
export async function showMatches(involved, caption, offset = 0) {
  const empty = (error) => ({ count: 0, rows: [], state: "", error });
  const { count, rows, dots, state, error } = await newest(getJson(api("matches", { ...selection(), offset, limit: PAGE })).catch(empty));
  const placed = dots ? `, ${dots.placed.toLocaleString("en")} with a position` : "";
  find("#match-count").textContent = `${count.toLocaleString("en")} match${caption}${hasCasebook ? " among all accidents" : ""}${placed}`;
  find("#download").href = api("matches.csv", selection());
  find("#marked").textContent = label(involved.at(-1), state);
  // An empty selection keeps the map in place; rows that have no positions need none.
  if (rows.length) find("#map").hidden = find("#map-legend").hidden = !("latitude" in rows[0]);
  others.setAttribute("d", dots?.others ?? "");
  marked.setAttribute("d", dots?.marked ?? "");
  find("#match-rows").replaceChildren(error ? el("p", { class: "error" }, error.message) : rows.length ? rowsTable(rows, involved) : "");
  find("#match-page").textContent = rows.length ? `${offset + 1} to ${offset + rows.length}` : "";
  Object.assign(find("#newer"), { disabled: offset === 0, onclick: () => showMatches(involved, caption, offset - PAGE) });
  Object.assign(find("#older"), { disabled: offset + PAGE >= count, onclick: () => showMatches(involved, caption, offset + PAGE) });
}
