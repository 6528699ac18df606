import Stream from "./node-stream.ts";

export default Stream.promises;
