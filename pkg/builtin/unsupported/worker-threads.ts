// The main thread's view of node:worker_threads. No other thread can be started.

import { unsupportedMembers } from "../errors/errors.ts";
import { withLazy } from "../errors/lazy.ts";

const channels = () => require("../messaging/channel.ts") as typeof import("../messaging/channel.ts");
const environment = new Map<unknown, unknown>();
const untransferable = new WeakSet<object>();

export default withLazy(
  {
    ...unsupportedMembers("worker_threads", "Worker BroadcastChannel moveMessagePortToContext postMessageToThread"),
    isMainThread: true,
    isInternalThread: false,
    threadId: 0,
    threadName: "",
    parentPort: null,
    workerData: null,
    resourceLimits: {},
    SHARE_ENV: Symbol.for("nodejs.worker_threads.SHARE_ENV"),
    getEnvironmentData: (key: unknown) => environment.get(key),
    setEnvironmentData: (key: unknown, value: unknown) => void environment.set(key, value),
    markAsUncloneable: (value: unknown) =>
      (require("../messaging/clone.ts") as typeof import("../messaging/clone.ts")).markAsUncloneable(value),
    markAsUntransferable: (value: object) => void (Object(value) === value && untransferable.add(value)),
    isMarkedAsUntransferable: (value: object) => untransferable.has(value),
    receiveMessageOnPort: (port: never) => channels().receiveMessageOnPort(port),
  },
  { MessageChannel: () => channels().MessageChannel, MessagePort: () => channels().MessagePort },
);
