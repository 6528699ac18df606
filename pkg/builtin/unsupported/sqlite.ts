import { unsupportedMembers } from "../errors/errors.ts";

export default unsupportedMembers("sqlite", "Database DatabaseSync Statement StatementSync Session backup");
