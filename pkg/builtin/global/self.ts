export { reportError } from "../core/core.ts";

export const self = globalThis;

/** Node's name for it. */
export const global = globalThis;
