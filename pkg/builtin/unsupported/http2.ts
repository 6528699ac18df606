// Servers and clients import node:http2 and read its constants even when they speak HTTP/1.

import { unsupportedMembers } from "../errors/errors.ts";

const constants: Record<string, string | number> = {};

function define(prefix: string, names: string, meaning: (name: string, index: number) => string | number): void {
  for (const [i, name] of names.split(/\s+/).entries())
    constants[prefix + name.toUpperCase().replaceAll("-", "_")] = meaning(name, i);
}

define("HTTP2_HEADER_", "status method authority scheme path protocol", (name) => `:${name}`);
define(
  "HTTP2_HEADER_",
  `accept accept-charset accept-encoding accept-language accept-ranges age allow authorization cache-control connection
  content-disposition content-encoding content-language content-length content-location content-range content-type cookie
  date etag expect expires forwarded from host http2-settings if-match if-modified-since if-none-match if-range
  if-unmodified-since keep-alive last-modified link location origin proxy-authenticate proxy-authorization proxy-connection
  range referer retry-after server set-cookie te trailer transfer-encoding upgrade user-agent vary via www-authenticate`,
  (name) => name,
);
define("HTTP2_METHOD_", "CONNECT DELETE GET HEAD OPTIONS PATCH POST PUT TRACE", (name) => name);
// In the order of their numbers in RFC 9113.
define(
  "NGHTTP2_",
  `NO_ERROR PROTOCOL_ERROR INTERNAL_ERROR FLOW_CONTROL_ERROR SETTINGS_TIMEOUT STREAM_CLOSED FRAME_SIZE_ERROR REFUSED_STREAM
  CANCEL COMPRESSION_ERROR CONNECT_ERROR ENHANCE_YOUR_CALM INADEQUATE_SECURITY HTTP_1_1_REQUIRED`,
  (_, i) => i,
);

export default {
  ...unsupportedMembers("http2", "connect createServer createSecureServer performServerHandshake"),
  ...unsupportedMembers(
    "http2",
    "getDefaultSettings getPackedSettings getUnpackedSettings Http2ServerRequest Http2ServerResponse",
  ),
  constants,
  sensitiveHeaders: Symbol("sensitiveHeaders"),
};
