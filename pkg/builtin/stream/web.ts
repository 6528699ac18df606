import { withLazy } from "../errors/lazy.ts";
import * as streams from "../streams/streams.ts";

const text = () => require("../streams/text.ts") as typeof import("../streams/text.ts");
const compression = () => require("../streams/compression.ts") as typeof import("../streams/compression.ts");

export default withLazy(Object.fromEntries(Object.entries(streams).filter(([name]) => /^[A-Z]/.test(name))), {
  TextEncoderStream: () => text().TextEncoderStream,
  TextDecoderStream: () => text().TextDecoderStream,
  CompressionStream: () => compression().CompressionStream,
  DecompressionStream: () => compression().DecompressionStream,
});
