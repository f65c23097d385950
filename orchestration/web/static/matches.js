// The matching training rows, on a map and in a table.
import { el, find, getJson, latestOnly, svg, table, words } from "./dom.js";
import { createMap } from "./map.js";
import { label, variables } from "./model.js";
import { api, setting } from "./state.js";

const PAGE = 25;
const ACCIDENT_COLUMNS = ["occurred_on", "reference", "ship_name", "ship_type", "flag", "waters", "accident_type", "severity"];

const newest = latestOnly();
const [others, marked] = [svg("path", { class: "dots" }), svg("path", { class: "dots up" })];
createMap(find("#map")).layer.append(others, marked);

function rowsTable(rows, involved) {
  const all = Object.keys(rows[0]);
  const columns = "reference" in rows[0] ? [...new Set([...ACCIDENT_COLUMNS, ...involved])].filter((name) => all.includes(name)) : all;
  const cell = (name, value) => {
    if (name === "occurred_on") return value?.slice(0, 10);
    if (value === null || typeof value === "number") return value;
    return variables.has(name) ? label(name, String(value)) : String(value);
  };
  return table(columns.map(words), rows.map((row) => columns.map((name) => cell(name, row[name]))));
}

/** `involved` names the variables of the question, which get columns of their own. */
export async function showMatches(involved, offset = 0) {
  const dates = { since: setting("since"), until: setting("until") };
  const empty = (error) => ({ count: 0, rows: [], state: "", error });
  const { count, rows, dots, state, error } = await newest(getJson(api("matches", { ...dates, offset, limit: PAGE })).catch(empty));
  find("#match-count").textContent = `${count.toLocaleString("en")} match${dots ? `, ${dots.placed.toLocaleString("en")} with a position` : ""}`;
  find("#download").href = api("matches.csv", dates);
  find("#marked").textContent = words(state);
  // An empty selection keeps the map in place; rows that have no positions need none.
  if (rows.length) find("#map").hidden = find("#map-legend").hidden = !("latitude" in rows[0]);
  others.setAttribute("d", dots?.others ?? "");
  marked.setAttribute("d", dots?.marked ?? "");
  find("#match-rows").replaceChildren(error ? el("p", { class: "error" }, error.message) : rows.length ? rowsTable(rows, involved) : "");
  find("#match-page").textContent = rows.length ? `${offset + 1} to ${offset + rows.length}` : "";
  Object.assign(find("#newer"), { disabled: offset === 0, onclick: () => showMatches(involved, offset - PAGE) });
  Object.assign(find("#older"), { disabled: offset + PAGE >= count, onclick: () => showMatches(involved, offset + PAGE) });
}
