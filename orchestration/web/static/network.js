// The drawn network: its bars, and the pointer and keys that choose states, variables and arcs.
import { find, findAll, percent, svg } from "./dom.js";
import { label } from "./model.js";

const canvas = find(".network");
const arcs = findAll(".arc");
const nodes = findAll(".node").map((element) => ({
  element,
  name: element.dataset.name,
  rows: findAll(".state", element).map(prepareRow),
}));
const stops = findAll(".name, .state", canvas);

function prepareRow(element) {
  const width = Number(find(".row", element).getAttribute("width"));
  const [belief, value] = [".belief", ".value"].map((part) => find(part, element));
  const rival = svg("rect", { class: "rival", y: Number(belief.getAttribute("height")) + 0.6, height: 1.4 });
  const second = svg("text", { class: "second", x: width - 3, y: 10.5 });
  belief.after(rival);
  element.append(second);
  return { element, ...element.dataset, width, belief, value, rival, second, unseen: element.matches(".unseen") };
}

// Writing what is there already would still have the browser lay it out and paint it again.
function put(element, name, value) {
  if (element.getAttribute(name) !== String(value)) element.setAttribute(name, value);
}

function write(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** The states that a finding, as the API echoes it, allows. */
export function statesOf(finding) {
  if (finding === undefined) return [];
  if (typeof finding === "string" || Array.isArray(finding)) return [finding].flat();
  return Object.keys(finding).filter((state) => finding[state] > 0);
}

/** `answers` holds one or two scenarios; the marks of evidence follow `edited`. */
export function showBeliefs(answers, edited) {
  const [first, second] = answers;
  canvas.classList.toggle("unanswered", answers.some((answer) => answer.error || !answer.answered));
  if (answers.some((answer) => answer.error)) return;
  canvas.classList.toggle("comparing", Boolean(second));
  const hasFindings = Object.keys({ ...first.given, ...first.do }).length > 0;
  for (const { element, name, rows } of nodes) {
    element.classList.toggle("observed", name in edited.given);
    element.classList.toggle("set", name in edited.do);
    const chosen = statesOf(edited.given[name] ?? edited.do[name]);
    for (const row of rows) {
      const [belief, rival] = [first, second].map((answer) => answer?.beliefs[name][row.position]);
      put(row.belief, "width", (belief * row.width).toFixed(1));
      put(row.rival, "width", ((rival ?? (hasFindings ? row.prior : 0)) * row.width).toFixed(1));
      const short = (share) => percent(share, Math.max(belief, rival) < 0.0995 ? 1 : 0).slice(0, -1);
      put(row.value, "x", row.width - (second ? 23 : 3));
      write(row.value, row.unseen ? "?" : second ? short(belief) : percent(belief, belief > 0 && belief < 0.01 ? 2 : 1));
      write(row.second, second && !row.unseen ? short(rival) : "");
      put(row.element, "aria-pressed", chosen.includes(row.state));
      const spoken = row.unseen ? "unknown" : percent(belief) + (second ? `, in B ${percent(rival)}` : "");
      put(row.element, "aria-label", `${label(name, row.state)}, ${spoken}`);
    }
  }
  for (const arc of arcs) arc.classList.toggle("cut", arc.dataset.child in edited.do);
}

export function markArc(parent, child) {
  for (const arc of arcs) arc.classList.toggle("chosen", arc.dataset.parent === parent && arc.dataset.child === child);
  findAll(".arc.chosen").forEach((arc) => nodes[0].element.before(arc)); // above the other arcs
}

function markNeighbours(target) {
  const name = target?.closest(".node")?.dataset.name;
  canvas.classList.toggle("pointed", Boolean(name));
  for (const arc of arcs) arc.classList.toggle("near", [arc.dataset.parent, arc.dataset.child].includes(name));
}

/** Arcs lie so close that their margins overlap, so the one nearest to the pointer is meant. */
function arcAt({ clientX, clientY }) {
  const point = new DOMPoint(clientX, clientY).matrixTransform(canvas.getScreenCTM().inverse());
  const distance = (arc) => {
    const path = find(".line", arc);
    const away = (along) => Math.hypot(path.getPointAtLength(along).x - point.x, path.getPointAtLength(along).y - point.y);
    let [best, length] = [0, path.getTotalLength()];
    for (let along = 0; along < length; along += 12) if (away(along) < away(best)) best = along;
    for (const step of [6, 3, 1.5, 0.7]) best = [best - step, best, best + step].reduce((a, b) => (away(b) < away(a) ? b : a));
    return away(best);
  };
  const under = document.elementsFromPoint(clientX, clientY).filter((element) => element.matches(".reach"));
  return under.map(({ parentElement: arc }) => [distance(arc), arc]).sort(([a], [b]) => a - b)[0]?.[1];
}

function neighbour(stop, key) {
  if (key === "ArrowUp" || key === "ArrowDown") return stops[stops.indexOf(stop) + (key === "ArrowUp" ? -1 : 1)];
  const [here, direction] = [stop.getBoundingClientRect(), key === "ArrowLeft" ? -1 : 1];
  const distance = (other) => {
    const there = other.getBoundingClientRect();
    const across = (there.x - here.x) * direction;
    return across > here.width / 2 ? 10 * across + Math.abs(there.y - here.y) : Infinity;
  };
  return stops.reduce((best, other) => (distance(other) < distance(best) ? other : best), stop);
}

export function listen({ onState, onVariable, onArc }) {
  const activate = (event) => {
    const chosen = event.target.closest(".state, .name, .arc");
    const name = chosen?.closest(".node")?.dataset.name;
    if (chosen?.matches(".state")) onState(name, chosen.dataset.state, event.shiftKey || event.ctrlKey || event.metaKey);
    else if (chosen?.matches(".name")) onVariable(name);
    else if (chosen) {
      const { parent, child } = (arcAt(event) ?? chosen).dataset;
      onArc(parent, child);
    }
  };
  // The network is one stop of the Tab key, and the arrow keys move within it.
  const makeStop = (current) => stops.forEach((stop) => stop.setAttribute("tabindex", stop === current ? 0 : -1));
  for (const stop of stops) stop.setAttribute("role", "button");
  makeStop(stops[0]);
  canvas.onclick = activate;
  canvas.onkeydown = (event) => {
    if (event.key === "Enter" || event.key === " ") activate(event);
    else if (event.key.startsWith("Arrow") && !event.altKey) neighbour(event.target, event.key)?.focus();
    else return;
    event.preventDefault();
  };
  // On the parent: an SVG element with a focus listener becomes a Tab stop of its own.
  canvas.parentElement.addEventListener("focusin", ({ target }) => {
    if (stops.includes(target)) makeStop(target);
    markNeighbours(target.matches(":focus-visible") ? target : null);
  });
  canvas.parentElement.addEventListener("focusout", () => markNeighbours(null));
  canvas.onpointerover = (event) => markNeighbours(event.target.closest(".name"));
  canvas.onpointerleave = () => markNeighbours(null);
}
