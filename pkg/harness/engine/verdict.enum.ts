/** Go's report.Role, and hooks, which are timed and watched but never reported. */
export const enum Role {
  Test,
  Step,
  Suite,
  Hook,
}

/** Go's report.Status. */
export const enum Status {
  Failed,
  Passed,
  Ignored,
  Todo,
  Listed,
}
