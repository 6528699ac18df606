import { changeFlags } from "ops:core";
import { unsupportedMembers, validateString } from "../errors/errors.ts";

export default {
  setFlagsFromString(flags: string): void {
    validateString(flags, "flags");
    changeFlags(flags);
  },
  ...unsupportedMembers("v8", "serialize deserialize Serializer Deserializer DefaultSerializer DefaultDeserializer"),
  ...unsupportedMembers(
    "v8",
    "getHeapStatistics getHeapSpaceStatistics getHeapCodeStatistics getCppHeapStatistics queryObjects",
  ),
  ...unsupportedMembers(
    "v8",
    "getHeapSnapshot writeHeapSnapshot setHeapSnapshotNearHeapLimit GCProfiler startCpuProfile",
  ),
  ...unsupportedMembers("v8", "cachedDataVersionTag takeCoverage stopCoverage isStringOneByteRepresentation"),
  promiseHooks: unsupportedMembers("v8.promiseHooks", "createHook onInit onBefore onAfter onSettled"),
  startupSnapshot: {
    ...unsupportedMembers(
      "v8.startupSnapshot",
      "addSerializeCallback addDeserializeCallback setDeserializeMainFunction",
    ),
    isBuildingSnapshot: () => false,
  },
};
