// The side panel: the answer, and each scenario's findings with the data behind them.
import { coded, digitsFor, el, find, numbers, percent } from "./dom.js";
import { label, listedStates, title } from "./model.js";
import { change, editedSide, findings, setFinding, sides, withFindings } from "./state.js";

const span = (start, end, kind) => el("i", { class: kind, style: `left:${100 * start}%;width:${100 * (end - start)}%` });

const signed = (points, digits) => `${points < 0 && Math.abs(points).toFixed(digits) > 0 ? "−" : "+"}${Math.abs(points).toFixed(digits)}`;

/** `scale` is the share that fills the track. */
function answerRow(answer, state, side, heading, { scale, digits, continued }) {
  const [chance, range] = [answer.posterior[state], answer.interval?.[state]];
  const cells = [
    el("td", { class: "track" }, span(0, chance / scale, side), range && span(...range.map((end) => end / scale), "range")),
    el("td", { class: "number" }, sides().length > 1 && `${side.toUpperCase()} `, el("b", {}, percent(chance, Math.max(digits, 1)))),
    el("td", { class: "number" }, el("small", {}, range?.map((end) => (100 * end).toFixed(range[1] - range[0] < 0.02 ? Math.max(digits, 1) : digits)).join("–"))),
  ];
  const unknown = el("td", { colspan: 3, class: "thin" }, "unknown");
  return el("tr", { class: continued ? "continued" : null }, el("th", {}, heading), answer.answered ? cells : unknown);
}

function gapWords([first, second], state, comparison, digits) {
  if (comparison?.cannot_tell) return "cannot tell";
  const [a, b] = [first, second].map(({ posterior }) => (100 * posterior[state]).toFixed(digits));
  const ends = comparison?.difference_interval?.[state].map((end) => signed(100 * end, digits - 1));
  return `${signed(b - a, digits)} points in B${ends ? ` (${ends.join(" to ")})` : ""}`;
}

function answerTable(answers, comparison) {
  const [first, second] = answers;
  let hasOwnScale = false;
  const rows = Object.keys(first.posterior).flatMap((state) => {
    const follow = { "aria-pressed": state === first.state, title: "Follow this state in the analyses" };
    const name = el("button", { ...follow, id: `follow-${state}`, onclick: () => change({ state }) }, label(first.target, state));
    const reach = Math.max(...answers.map((answer) => answer.interval?.[state][1] ?? answer.posterior[state]));
    const digits = digitsFor(reach);
    const look = { digits, scale: state === first.state ? 10 ** -digits : 1 };
    hasOwnScale ||= look.scale < 1 && `The bar of “${label(first.target, state)}” has its own scale, up to ${100 * look.scale}%. `;
    if (!second) return [answerRow(first, state, "a", name, look)];
    const gap = el("small", {}, gapWords(answers, state, comparison, Math.max(digits, 1)));
    return [answerRow(first, state, "a", name, { ...look, continued: true }), answerRow(second, state, "b", gap, look)];
  });
  const heading = first.interval && el("tr", {}, el("th", { colspan: 4, class: "number" }, "Probability, and 95% interval"));
  const key = second && "In the network, A is the bar and first figure; B is the line and bold figure, in %.";
  return el("div", {}, el("table", {}, heading, rows), el("small", {}, hasOwnScale, key));
}

/** What was typed, and the state that the server took it for if that reads otherwise. */
function chip(side, { mode, name, value }, answer) {
  const read = (states) => states?.map((state) => label(name, state)).join(" or ");
  const taken = typeof answer[mode]?.[name] === "string" ? read([answer[mode][name]]) : "";
  const isOther = taken && !taken.toLowerCase().startsWith(value.toLowerCase());
  const told = read(listedStates(name, value)) ?? (isOther ? `${value} (${taken})` : taken || value);
  const text = `${mode === "do" ? "set " : ""}${title(name)}: ${told}`;
  const remove = { "aria-label": `Remove ${text}`, onclick: () => setFinding(side, name, "") };
  return el("button", { class: `chip ${mode}`, ...remove }, `${text}\u00a0×`);
}

function backing(answer) {
  if (answer.error) return [el("p", { class: "error", role: "alert" }, coded(answer.error))];
  const { support, state, target } = answer;
  const count = (number) => numbers.format(number);
  const among = support && `${count(support.rows)} ${support.unit}s`;
  const matches = support && (support.matches < support.rows ? `${count(support.matches)} of the ${among} learnt from match. ` : `Learnt from ${among}. `);
  const graded = support && Object.values(support.outcomes).reduce((sum, each) => sum + each, 0);
  const share = graded > 0 && `Where it is recorded, ${title(target)} was “${label(target, state)}” in ${count(support.outcomes[state])} of ${count(graded)}.`;
  const notes = [...answer.warnings, answer.assumption].filter(Boolean);
  return [el("p", { class: "muted" }, matches, share), ...notes.map((note) => el("p", { class: "note" }, coded(note)))];
}

function card(side, answer) {
  const [posed, comparing] = [findings(side), sides().length > 1];
  const choice = { type: "radio", name: "edit", id: `edit-${side}`, checked: side === editedSide() ? "" : null };
  const heading = comparing
    ? el("label", { class: "check" }, el("input", { ...choice, onchange: () => change({ edit: side }) }), ` Edit scenario ${side.toUpperCase()}`)
    : el("b", {}, "Findings");
  const clear = posed.length > 0 && el("button", { onclick: () => change(withFindings(side, [])) }, "Clear");
  return el(
    "div",
    { class: `card ${side} ${comparing && side === editedSide() ? "edited" : ""}` },
    el("div", { class: "controls" }, heading, clear),
    posed.length ? posed.map((finding) => chip(side, finding, answer)) : el("p", {}, "None yet. Click a state, or add one below."),
    backing(answer),
  );
}

export function showAnswers(answers, comparison) {
  const focused = document.activeElement;
  find("#answer").replaceChildren(answers.some((answer) => answer.error) ? "" : answerTable(answers, comparison));
  find("#scenario-cards").replaceChildren(...sides().map((side, index) => card(side, answers[index])));
  // Redrawing must not throw a keyboard user back to the top of the page.
  if (!focused.isConnected) (document.getElementById(focused.id) ?? find("#finding select")).focus();
}
