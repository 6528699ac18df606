import { unsupportedMembers } from "../errors/errors.ts";

export default unsupportedMembers("trace_events", "createTracing getEnabledCategories");
