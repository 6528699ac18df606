export { reportError } from "../core/core.ts";

export const self = globalThis;
