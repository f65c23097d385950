// All that the page shows follows from its address, so a bookmark restores it and Back undoes a step.
import { variables } from "./model.js";

const DEFAULTS = { view: "network", edit: "a", mode: "given", points: "10", size: "2", area: "waters" };
const MODES = ["given", "do"];

const address = () => new URLSearchParams(location.search);
const key = (side, mode) => (side === "b" ? `b.${mode}` : mode);

export const setting = (name) => address().get(name) ?? DEFAULTS[name] ?? "";
export const sides = () => (setting("compare") ? ["a", "b"] : ["a"]);
export const editedSide = () => (setting("compare") && setting("edit") === "b" ? "b" : "a");

/** Each value is a text or a list of texts; an empty one is taken out of the address. */
export function change(settings) {
  const next = address();
  for (const [name, value] of Object.entries(settings)) {
    next.delete(name);
    for (const item of [value].flat()) if (item && item !== DEFAULTS[name]) next.append(name, item);
  }
  history.pushState(null, "", next.size ? `?${next.toString().replaceAll("%3D", "=")}` : location.pathname);
  dispatchEvent(new PopStateEvent("popstate"));
}

export function findings(side) {
  return MODES.flatMap((mode) =>
    address()
      .getAll(key(side, mode))
      .map((text) => {
        const known = [...variables.keys()].filter((name) => text.startsWith(`${name}=`));
        const name = known.sort().at(-1) ?? text.split("=")[0];
        return { mode, name, value: text.slice(name.length + 1) };
      }),
  );
}

/** The settings that give a scenario these findings. */
export function withFindings(side, list) {
  const texts = (mode) => list.filter((each) => each.mode === mode).map(({ name, value }) => `${name}=${value}`);
  return Object.fromEntries(MODES.map((mode) => [key(side, mode), texts(mode)]));
}

/** An empty value takes the finding back. */
export function setFinding(side, name, value, mode) {
  const others = findings(side).filter((finding) => finding.name !== name);
  change(withFindings(side, value ? [...others, { mode, name, value }] : others));
}

/** The API's address for an analysis of one scenario. */
export function api(route, more = {}, side = editedSide()) {
  const named = Object.entries({ target: setting("target"), state: setting("state"), ...more });
  const posed = findings(side).map(({ mode, name, value }) => [mode, `${name}=${value}`]);
  return `/api/${route}?${new URLSearchParams([...named.filter(([, value]) => value || value === 0), ...posed])}`;
}
