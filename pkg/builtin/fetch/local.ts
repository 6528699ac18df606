// Responses to data: and blob: URLs.

import { latin1Slice } from "natives";
import { contentsOf } from "../blob/blob.ts";
import { resolveObjectURL } from "../blob/object-urls.ts";
import { decodeBase64 } from "../encoding/base64.ts";
import { percentDecode } from "../url/form-encoding.ts";
import { networkError } from "./exchange.ts";
import { parseMimeType, serializeMimeType } from "./mime.ts";

type Local = [headers: string[], bytes: Uint8Array];

function readData(href: string): Local {
  const comma = href.indexOf(",");
  if (comma < 0) throw networkError("a data: URL needs a comma before its content");
  const label = href.slice("data:".length, comma).trim();
  const type = label.replace(/; *base64$/i, "");
  let bytes: Uint8Array | null = percentDecode(href.slice(comma + 1));
  if (type !== label) bytes = decodeBase64(latin1Slice(bytes, 0, bytes.length));
  if (!bytes) throw networkError("the data: URL holds invalid base64");
  const parsed = parseMimeType(type.startsWith(";") ? `text/plain${type}` : type);
  return [["content-type", parsed ? serializeMimeType(parsed) : "text/plain;charset=US-ASCII"], bytes];
}

/** `href` has no fragment. */
export function readLocal(href: string, method: string): Local {
  if (href.startsWith("data:")) return readData(href);
  if (!href.startsWith("blob:")) throw networkError(`fetch does not support ${href.split(":", 1)[0]}: URLs`);
  const blob = resolveObjectURL(href);
  if (!blob) throw networkError("the blob: URL is unknown or revoked");
  if (method !== "GET") throw networkError("a blob: URL takes only GET");
  return [["content-length", `${blob.size}`, "content-type", blob.type], contentsOf(blob)];
}
