// The old `_http_*` modules, each of which held one part of node:http.

import { unsupportedMembers } from "../errors/errors.ts";
import http from "../http/node-http.ts";

export default {
  ...http,
  ...unsupportedMembers("_http_common", "HTTPParser freeParser"),
  methods: http.METHODS,
  CRLF: "\r\n",
};
