// What the server tells of its model, asked once.
import { getJson, words } from "./dom.js";

export const model = await getJson("/api/model");
export const variables = new Map(model.variables.map((variable) => [variable.name, variable]));

export const isState = (name, text) => Object.hasOwn(model.labels[name] ?? {}, text);

/** A state as it reads; any other value of a finding as it was typed. */
export const label = (name, state) => (isState(name, state) ? model.labels[name][state] : words(state));
