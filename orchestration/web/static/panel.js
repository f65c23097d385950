// The side panel: the answer, and each scenario's findings with the data behind them.
import { el, find, numbers, percent, words } from "./dom.js";
import { isState, label } from "./model.js";
import { change, editedSide, findings, setFinding, sides, withFindings } from "./state.js";

const span = (start, end, kind) => el("i", { class: kind, style: `left:${100 * start}%;width:${100 * (end - start)}%` });

function answerRow(answer, state, side, heading, continued) {
  const [chance, range] = [answer.posterior[state], answer.interval?.[state]];
  const ends = range && ` ${(100 * range[0]).toFixed(0)}–${(100 * range[1]).toFixed(0)}`;
  return el(
    "tr",
    { class: continued ? "continued" : null },
    el("th", {}, heading),
    el("td", { class: "track" }, span(0, chance, side), range && span(...range, "range")),
    el("td", { class: "number" }, sides().length > 1 && `${side.toUpperCase()} `, el("b", {}, percent(chance))),
    el("td", { class: "number" }, el("small", {}, ends)),
  );
}

function answerTable([first, second]) {
  const rows = Object.keys(first.posterior).flatMap((state) => {
    const follow = { "aria-pressed": state === first.state, title: "Follow this state in the analyses" };
    const name = el("button", { ...follow, id: `follow-${state}`, onclick: () => change({ state }) }, label(first.target, state));
    if (!second) return [answerRow(first, state, "a", name)];
    const points = 100 * (second.posterior[state] - first.posterior[state]);
    const gap = el("small", {}, `${points < -0.05 ? "−" : "+"}${Math.abs(points).toFixed(1)} points in B`);
    return [answerRow(first, state, "a", name, true), answerRow(second, state, "b", gap)];
  });
  const heading = first.interval && el("tr", {}, el("th", { colspan: 4, class: "number" }, "Probability, and 95% interval"));
  const key = second && el("small", {}, "In the network, A is the bar and first figure; B is the line and bold figure, in %.");
  return el("div", {}, el("table", {}, heading, rows), key);
}

function chip(side, { mode, name, value }) {
  const states = value.split(value.includes("|") || isState(name, value) ? "|" : ",").map((state) => label(name, state));
  const text = `${mode === "do" ? "set " : ""}${words(name)}: ${states.join(" or ")}`;
  const remove = { "aria-label": `Remove ${text}`, onclick: () => setFinding(side, name, "") };
  return el("button", { class: `chip ${mode}`, ...remove }, `${text}\u00a0×`);
}

function backing(answer) {
  if (answer.error) return [el("p", { class: "error", role: "alert" }, answer.error)];
  const { support } = answer;
  const count = (number) => numbers.format(number);
  const matches = support && `${count(support.matches)} of ${count(support.rows)} ${support.unit}s match. `;
  const chance = Object.keys(answer.given).length > 0 && `P(evidence)\u00a0=\u00a0${answer.evidence_probability.toPrecision(2)}`;
  const notes = [...answer.warnings, answer.assumption].filter(Boolean);
  return [el("p", { class: "muted" }, matches, chance), ...notes.map((note) => el("p", { class: "note" }, note))];
}

function card(side, answer) {
  const [posed, comparing] = [findings(side), sides().length > 1];
  const choice = { type: "radio", name: "edit", id: `edit-${side}`, checked: side === editedSide() ? "" : null };
  const title = comparing
    ? el("label", { class: "check" }, el("input", { ...choice, onchange: () => change({ edit: side }) }), ` Edit scenario ${side.toUpperCase()}`)
    : el("b", {}, "Findings");
  const clear = posed.length > 0 && el("button", { onclick: () => change(withFindings(side, [])) }, "Clear");
  return el(
    "div",
    { class: `card ${side} ${comparing && side === editedSide() ? "edited" : ""}` },
    el("div", { class: "controls" }, title, clear),
    posed.length ? posed.map((finding) => chip(side, finding)) : el("p", {}, "None yet. Click a state, or add one below."),
    backing(answer),
  );
}

export function showAnswers(answers) {
  const focused = document.activeElement;
  find("#answer").replaceChildren(answers.some((answer) => answer.error) ? "" : answerTable(answers));
  find("#scenario-cards").replaceChildren(...sides().map((side, index) => card(side, answers[index])));
  // Redrawing must not throw a keyboard user back to the top of the page.
  if (!focused.isConnected) (document.getElementById(focused.id) ?? find("#finding select")).focus();
}
