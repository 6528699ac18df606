// node:constants, the flat list that came before each module had its own.

import { constants as files } from "../fs/constants.ts";
import os from "../os/node-os.ts";

const { dlopen, errno, priority, signals } = os.constants as Record<string, object>;

export default { ...dlopen, ...errno, ...priority, ...signals, ...files };
