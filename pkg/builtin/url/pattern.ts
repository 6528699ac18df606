import { defineInterface } from "../dom/interface.ts";

// Required, because the package's declarations add DOM globals to every file.
const library = require("urlpattern-polyfill/urlpattern") as {
  URLPattern: new (...args: unknown[]) => { test(...args: unknown[]): boolean; exec(...args: unknown[]): unknown };
};

export const URLPattern = library.URLPattern;

const shown = "protocol username password hostname port pathname search hash hasRegExpGroups";
Object.defineProperty(URLPattern, "name", { value: "URLPattern" });
defineInterface(URLPattern, "URLPattern", shown.split(" "));
