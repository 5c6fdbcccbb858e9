// What the command and the inspector need besides the public API. The package does not export it.
export { placeOf } from "../files/common/rows.js";
export { NOT_OPENED, openWhole } from "../files/open.js";
export { replacedIn } from "../events/scalars.js";
export { shownUrl, someOf } from "../io/faults.js";
export { passedOver } from "../io/inventory.js";
export { isLogFile } from "../io/names.js";
export { shardPaths } from "../records/writer.js";
export type { Warn } from "../runtime/warnings.js";
export { isAllFinite } from "../values.js";
export type { Screen } from "../files/common/findings.js";
export { isConstant, isMeant } from "../models/constants.js";
export { dtypeWhenRead } from "../files/common/entry.js";
