import assert from "./node-assert.ts";

export default assert.strict;
