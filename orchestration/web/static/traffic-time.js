// Times in the traffic page's words, and its timeline. The server gives UTC without a zone.
import { el, find, svg } from "./dom.js";
import { hours } from "./traffic-map.js";

const DAY = new Intl.DateTimeFormat("en-GB", { day: "numeric", month: "short", year: "numeric", timeZone: "UTC" });
const DATES_SHOWN = 4;

export const moment = (text) => Date.parse(`${text}Z`);
export const day = (text) => DAY.format(moment(text));
export const dayAndTime = (text) => `${day(text)}, ${text.slice(11, 16)}`;

export function periodName({ period_start: start }) {
  return hours === 24 ? day(start) : `${dayAndTime(start)}–${String(Number(start.slice(11, 13)) + hours).padStart(2, "0")}:00 UTC`;
}

export function drawTimeline(periods) {
  const most = periods.reduce((top, period) => Math.max(top, period.ships), 1);
  const bars = { observed: "", partial: "", simulated: "", gap: "" };
  periods.forEach((period, at) => {
    bars[period.simulated ? "simulated" : period.observed ? "observed" : "partial"] += `M${at - 0.5},1h1v${-Math.sqrt(period.ships / most)}h-1z`;
    const follows = !at || moment(period.period_start) - moment(periods[at - 1].period_start) === hours * 3.6e6;
    if (!follows) bars.gap += `M${at - 0.5},1h${periods.length / 800}V0h${-periods.length / 800}z`;
  });
  const last = Math.max(periods.length - 1, 1);
  find("#timeline").setAttribute("viewBox", `0 0 ${last} 1`);
  find("#timeline").append(...Object.entries(bars).map(([kind, d]) => svg("path", { class: kind, d })));
  for (const [kind, d] of Object.entries(bars)) find(`#bars .${kind}`).hidden = !d;

  // Each date stands where its day begins, and far enough from the one before to be read.
  let previous = -Infinity;
  periods.forEach(({ period_start: start }, at) => {
    const begins = !at || start.slice(0, 10) !== periods[at - 1].period_start.slice(0, 10);
    if (!begins || at - previous < last / (DATES_SHOWN + 1) || at > 0.84 * last) return;
    find("#dates").append(el("span", { style: `left: ${(100 * (previous = at)) / last}%` }, day(start)));
  });
}
