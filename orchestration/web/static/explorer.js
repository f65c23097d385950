// Ties the controls to the address, and redraws the page whenever the address changes.
import { el, find, findAll, getJson, latestOnly, showFragment } from "./dom.js";
import { showMatches } from "./matches.js";
import { label, listedStates, model, variables } from "./model.js";
import { listen, markArc, showBeliefs, statesOf } from "./network.js";
import { showAnswers } from "./panel.js";
import { api, change, editedSide, findings, setFinding, setting, sides, withFindings } from "./state.js";

const WATCH_MS = 5000;

const form = find("#finding");
const newestAnswers = latestOnly();
let edited = {};

const mode = () => (setting("mode") === "do" ? "do" : "given");
const isPosed = (name) => findings(editedSide()).some((finding) => finding.name === name);
const target = () => setting("target") || model.target;

/** The variable to tabulate by: the chosen one, else the target's nearest neighbour that is still open. */
function tabulated() {
  const { parents = [], children = [] } = variables.get(target()) ?? {};
  const near = ["accident_type", "ship_type", ...parents, ...children, ...variables.keys()].filter((name) => !isPosed(name));
  return [setting("by"), ...near].find((name) => variables.has(name) && name !== target());
}

const sideLetter = () => (sides().length > 1 ? editedSide().toUpperCase() : "");
const place = (route) => find(`[data-shows=${route}]`);
const show = (route, more) => showFragment(place(route), api(route, { format: "html", side: sideLetter(), ...more }));

function showScenarios() {
  const by = tabulated();
  const states = variables.get(by)?.states.map(({ state }) => state) ?? [];
  const shifted = states.includes(setting("shifted")) ? setting("shifted") : states[0];
  find("#shifted").replaceChildren(...states.map((state) => new Option(label(by, state), state, false, state === shifted)));
  find("#shifting").hidden = isPosed(by);
  const shift = !isPosed(by) && show("shift", { shift: `${by}=${shifted}:${setting("points")}` });
  return Promise.all([show("table", { by }), shift, show("worst", { size: setting("size") }), show("tracked")]);
}

function showSimilar() {
  const isAsked = setting("text").trim() || findings(editedSide()).some((finding) => finding.mode === "given");
  if (isAsked) return show("similar", { text: setting("text") });
  return showFragment(place("similar")).then(() => place("similar").append(el("p", {}, "Add a finding, or describe the accident.")));
}

function showTrends() {
  const asked = { by: setting("area"), since: setting("first") };
  find("#trends-table").href = api("trends.csv", asked);
  return show("trends", asked);
}

const VIEWS = {
  network: () => {},
  sensitivity: () => show("sensitivity"),
  scenarios: showScenarios,
  matches: () => showMatches([...findings(editedSide()).map(({ name }) => name), target()], sideLetter() && ` scenario ${sideLetter()}`),
  similar: showSimilar,
  trends: showTrends,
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
  find(`[name=mode][value=${mode()}]`).checked = true;
}

async function update() {
  const view = findAll("[data-view]").some((tab) => tab.dataset.view === setting("view")) ? setting("view") : "network";
  document.body.ariaBusy = "true";
  showControls(view);
  const ask = (side) => getJson(api("query", {}, side)).catch((error) => ({ error: error.message }));
  const ofB = findings("b").map(({ mode, name, value }) => [`b.${mode}`, `${name}=${value}`]);
  const compared = sides().length > 1 && getJson(`${api("compare", {}, "a")}&${new URLSearchParams(ofB)}`).catch(() => null);
  const asked = newestAnswers(Promise.all([compared, ...sides().map(ask)]));
  const explained = findings(editedSide()).some((finding) => finding.mode === "given");
  const others = [explained ? show("explain") : showFragment(place("explain")), VIEWS[view]()];
  const [comparison, ...answers] = await asked;
  edited = answers[sides().indexOf(editedSide())];
  showBeliefs(answers, edited);
  showAnswers(answers, comparison);
  await Promise.all(others);
  document.body.ariaBusy = null;
}

function chooseState(name, state, adding) {
  const posed = findings(editedSide()).find((finding) => finding.name === name && finding.mode === mode());
  // The address is always current, while the last reply may be older than the last click.
  const chosen = posed ? (listedStates(name, posed.value) ?? statesOf(edited[mode()]?.[name])) : [];
  const others = chosen.filter((each) => each !== state);
  const kept = adding && mode() === "given" ? others : [];
  const isOff = chosen.includes(state) && (adding || !others.length);
  const states = isOff ? kept : [...kept, state];
  setFinding(editedSide(), name, states.join(states.some((each) => each.includes(",")) ? "|" : ","), mode());
}

let opener = null;
async function showDetails(route, names = {}) {
  const panel = find("#details");
  if (!panel.contains(document.activeElement)) opener = document.activeElement;
  markArc(names.parent, names.child);
  await showFragment(panel, route && `/api/${route}?${new URLSearchParams({ ...names, format: "html" })}`);
  (route ? panel : opener).focus({ preventScroll: true });
}

function offerStates() {
  const { states, edges, unit } = variables.get(form.variable.value);
  find("#states").replaceChildren(...states.map(({ label }) => new Option(label)));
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
for (const choice of findAll("[name=mode]")) choice.onchange = () => change({ mode: choice.value });
form.variable.onchange = offerStates;
form.onsubmit = (event) => {
  event.preventDefault();
  setFinding(editedSide(), form.variable.value, form.value.value.trim(), mode());
  form.value.value = "";
};
addEventListener("popstate", update);
setInterval(() => document.hidden || getJson("/api/version").catch(() => {}), WATCH_MS);
offerStates();
update();
