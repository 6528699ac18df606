import { unsupportedMembers } from "../errors/errors.ts";

export default { ...unsupportedMembers("sea", "getAsset getRawAsset getAssetAsBlob getAssetKeys"), isSea: () => false };
