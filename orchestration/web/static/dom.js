// Building elements and asking the server. Text is always added as text, never parsed as HTML.

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (typeof value === "function") element[name] = value;
    else if (value !== undefined && value !== null) element.setAttribute(name, value);
  }
  element.append(...children.flat().filter((child) => child !== null && child !== undefined && child !== false));
  return element;
}

export const el = (tag, attributes, ...children) => filled(document.createElement(tag), attributes, children);
export const svg = (tag, attributes, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
export const find = (selector, within = document) => within.querySelector(selector);
export const findAll = (selector, within = document) => [...within.querySelectorAll(selector)];

/** A message with its `commands` set as code. */
export const coded = (text) => text.split("`").map((part, at) => (at % 2 ? el("code", {}, part) : part));

export const numbers = new Intl.NumberFormat("en", { maximumFractionDigits: 2 });

export function table(headers, rows) {
  const kind = (column) => (rows.some((row) => typeof row[column] === "number") ? "number" : null);
  const text = (cell) => (typeof cell === "number" ? numbers.format(cell) : cell);
  return el(
    "table",
    {},
    el("tr", {}, headers.map((header, column) => el("th", { class: kind(column) }, header))),
    rows.map((row) => el("tr", {}, row.map((cell, column) => el("td", { class: kind(column) }, text(cell))))),
  );
}

export async function get(url) {
  const response = await fetch(url).catch(() => {
    throw new Error("The explorer does not answer. Is `highsea explore` still running?");
  });
  // The page's drawing and labels belong to one version. Another's figures must never appear under them.
  const [drawn, answering] = [find("[data-edition]")?.dataset.edition, response.headers.get("X-Highsea-Edition")];
  if (drawn && answering && drawn !== answering) return new Promise(() => location.reload());
  if (response.ok) return response;
  throw new Error(response.status === 400 ? (await response.json()).error : `The server failed (${response.status}).`);
}

export const getJson = async (url) => (await get(url)).json();

/** Returns a function that drops a reply, by never resolving, once a later request has been made through it. */
export function latestOnly() {
  let latest = 0;
  return (promise) => {
    const turn = ++latest;
    return new Promise((resolve, reject) => {
      promise.then((value) => turn === latest && resolve(value), (error) => turn === latest && reject(error));
    });
  };
}

const newestFragments = new WeakMap();

/** Fills a place with HTML that the server drew, which escapes all text in it. Without an address it is emptied. */
export async function showFragment(place, url) {
  if (!newestFragments.has(place)) newestFragments.set(place, latestOnly());
  try {
    place.innerHTML = await newestFragments.get(place)(url ? get(url).then((reply) => reply.text()) : Promise.resolve(""));
  } catch (error) {
    place.replaceChildren(el("p", { class: "error" }, coded(error.message)));
  }
}

/** The decimals that percentages up to this share need, so that rare outcomes can be told apart. */
export const digitsFor = (largest) => (largest >= 0.1 || largest <= 0 ? 0 : largest >= 0.01 ? 1 : 2);

export const words = (name) => name.replaceAll("_", " ");

/** A share that is not certain never reads as 0% or 100%. */
export function percent(share, digits = 1) {
  const step = 10 ** -digits;
  const value = 100 * share;
  if (value > 0 && value < step / 2) return `<${step}%`;
  if (value > 100 - step / 2 && share < 1 - 1e-12) return `>${100 - step}%`;
  return `${value.toFixed(digits)}%`;
}
