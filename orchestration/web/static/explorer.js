// Ties the controls to the address, and redraws the page whenever the address changes.
import { el, find, findAll, get, getJson, latestOnly } from "./dom.js";
import { showMatches } from "./matches.js";
import { label, model, variables } from "./model.js";
import { listen, markArc, showBeliefs, statesOf } from "./network.js";
import { showAnswers } from "./panel.js";
import { api, change, editedSide, findings, setFinding, setting, sides, withFindings } from "./state.js";

const form = find("#finding");
const newestAnswers = latestOnly();
const newestFragments = new Map(findAll("[data-shows], #details").map((place) => [place, latestOnly()]));
let edited = {};

const mode = () => find("[name=mode]:checked").value;
const target = () => setting("target") || model.target;

/** The variable to tabulate by: the chosen one, else the target's nearest neighbour. */
function tabulated() {
  const { parents = [], children = [] } = variables.get(target()) ?? {};
  const near = [setting("by"), "accident_type", ...parents, ...children, ...variables.keys()];
  return near.find((name) => variables.has(name) && name !== target());
}

/** Fills a place with HTML that the server drew; the server escapes all text in it. */
async function showFragment(place, url) {
  try {
    place.innerHTML = await newestFragments.get(place)(url ? get(url).then((reply) => reply.text()) : Promise.resolve(""));
  } catch (error) {
    place.replaceChildren(el("p", { class: "error" }, error.message));
  }
}

const show = (route, more) => showFragment(find(`[data-shows=${route}]`), api(route, { format: "html", ...more }));

function showScenarios() {
  const by = tabulated();
  const states = variables.get(by)?.states.map(({ state }) => state) ?? [];
  const shifted = states.includes(setting("shifted")) ? setting("shifted") : states[0];
  find("#shifted").replaceChildren(...states.map((state) => new Option(label(by, state), state, false, state === shifted)));
  const shift = `${by}=${shifted}:${setting("points")}`;
  return Promise.all([show("table", { by }), show("shift", { shift }), show("worst", { size: setting("size") }), show("tracked")]);
}

const VIEWS = {
  network: () => {},
  sensitivity: () => show("sensitivity"),
  scenarios: showScenarios,
  matches: () => showMatches([...findings(editedSide()).map(({ name }) => name), target()]),
  trends: () => show("trends", { by: setting("area") }),
};

function showControls(view) {
  for (const section of findAll(".views > section")) section.hidden = section.id !== view;
  for (const tab of findAll("[data-view]")) tab.ariaCurrent = tab.dataset.view === view ? "page" : null;
  const implied = { target: target(), by: tabulated() };
  for (const control of findAll("[data-setting]")) {
    const value = implied[control.dataset.setting] ?? setting(control.dataset.setting);
    if (control.value !== value) control.value = value;
  }
  find("#compare").checked = sides().length > 1;
}

async function update() {
  const view = findAll("[data-view]").some((tab) => tab.dataset.view === setting("view")) ? setting("view") : "network";
  document.body.ariaBusy = "true";
  showControls(view);
  const ask = (side) => getJson(api("query", {}, side)).catch((error) => ({ error: error.message }));
  const asked = newestAnswers(Promise.all(sides().map(ask)));
  const explained = findings(editedSide()).some((finding) => finding.mode === "given");
  const others = [explained ? show("explain") : showFragment(find("[data-shows=explain]")), VIEWS[view]()];
  const answers = await asked;
  edited = answers[sides().indexOf(editedSide())];
  showBeliefs(answers, edited);
  showAnswers(answers);
  await Promise.all(others);
  document.body.ariaBusy = null;
}

function chooseState(name, state, adding) {
  const posed = findings(editedSide()).find((finding) => finding.name === name && finding.mode === mode());
  const chosen = posed ? statesOf(edited[mode()]?.[name] ?? posed.value) : [];
  const others = chosen.filter((each) => each !== state);
  const kept = adding && mode() === "given" ? others : [];
  const isOff = chosen.includes(state) && (adding || !others.length);
  const states = isOff ? kept : [...kept, state];
  setFinding(editedSide(), name, states.join(states.some((each) => each.includes(",")) ? "|" : ","), mode());
}

let opener = null;
async function showDetails(route, names = {}) {
  const place = find("#details");
  if (!place.contains(document.activeElement)) opener = document.activeElement;
  markArc(names.parent, names.child);
  await showFragment(place, route && `/api/${route}?${new URLSearchParams({ ...names, format: "html" })}`);
  (route ? place : opener).focus({ preventScroll: true });
}

function offerStates() {
  const { states, edges, unit } = variables.get(form.variable.value);
  find("#states").replaceChildren(...states.map(({ state }) => new Option(label(form.variable.value, state), state)));
  form.value.placeholder = edges ? `number${unit ? `, ${unit}` : ""}` : "state";
  form.value.value = "";
}

listen({
  onState: chooseState,
  onVariable: (name) => showDetails("variable", { name }),
  onArc: (parent, child) => showDetails("arc", { parent, child }),
});
find("#details").onclick = ({ target: { dataset } }) => {
  if ("parent" in dataset) showDetails("arc", { ...dataset });
  else if ("close" in dataset) showDetails();
};
find("#details").addEventListener("keydown", (event) => event.key === "Escape" && showDetails());
for (const tab of findAll("[data-view]")) tab.onclick = () => change({ view: tab.dataset.view });
for (const control of findAll("[data-setting]")) {
  const name = control.dataset.setting;
  control.onchange = () => change({ [name]: control.value, ...(name === "target" && { state: "" }) });
}
find("#shifted").onchange = (event) => change({ shifted: event.target.value });
find("#compare").onchange = ({ target: { checked } }) =>
  change({ compare: checked ? "1" : "", edit: checked ? "b" : "", ...withFindings("b", checked ? findings("a") : []) });
form.variable.onchange = offerStates;
form.onsubmit = (event) => {
  event.preventDefault();
  setFinding(editedSide(), form.variable.value, form.value.value.trim(), mode());
  form.value.value = "";
};
addEventListener("popstate", update);
offerStates();
update();
