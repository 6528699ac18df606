import { unsupportedMembers } from "../errors/errors.ts";
import { EventEmitter } from "../events/emitter.ts";

export default Object.assign(
  new EventEmitter(),
  unsupportedMembers("cluster", "Worker setupPrimary setupMaster fork disconnect"),
  {
    isPrimary: true,
    isMaster: true,
    isWorker: false,
    workers: {},
    settings: {},
    SCHED_NONE: 1,
    SCHED_RR: 2,
    schedulingPolicy: 2,
  },
);
