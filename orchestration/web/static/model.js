// What the server tells of its model, asked once.
import { getJson, words } from "./dom.js";

export const model = await getJson("/api/model");
export const variables = new Map(model.variables.map((variable) => [variable.name, variable]));

export const isState = (name, text) => Object.hasOwn(model.labels[name] ?? {}, text);

export const title = (name) => variables.get(name)?.label.replace(/^.(?![A-Z])/, (first) => first.toLowerCase()) ?? words(name);

/** The states that a typed finding lists, or null if it is a number, a name or likelihoods. */
export function listedStates(name, text) {
  const parts = isState(name, text) ? [text] : text.split(text.includes("|") ? "|" : ",");
  return parts.every((part) => isState(name, part)) ? parts : null;
}

/** A state as it reads; any other value of a finding as it was typed. */
export const label = (name, state) => (isState(name, state) ? model.labels[name][state] : state);
