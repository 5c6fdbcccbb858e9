// Which of a graph's constants are weights.
import { dtypeInfo } from "../../core/dtype-info.js";
import { countOf } from "../../base/arrays.js";
import type { Entry } from "./types.js";

/** An integer constant of up to this many values is a shape, an axis or the like. */
const MAX_SETTING_VALUES = 16;

/** In a frozen graph the weights are constants, among the many that operations need. */
export function isFrozenWeight({ source, dtype, shape }: Entry): boolean {
  if (source !== "const") return false;
  if (dtype === null) return true;
  const { kind, isNumeric } = dtypeInfo(dtype);
  if (!isNumeric || shape.length === 0) return false;
  return kind === "float" || kind === "complex" || countOf(shape) > MAX_SETTING_VALUES;
}

/** The constants that their format knows to be weights, whatever else their file holds. */
export const knownWeights = /* @__PURE__ */ new WeakSet<Entry>();

/** The state of a dropout layer, in a Keras export whose names cannot be read. */
export const namelessSeeds = /* @__PURE__ */ new WeakSet<Entry>();
