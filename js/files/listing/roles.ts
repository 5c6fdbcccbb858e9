// Which of a graph's constants are weights.
import { dtypeInfo } from "../../core/dtype-info.js";
import { countOf } from "../../base/arrays.js";
import type { Entry } from "./types.js";

/** An integer constant of up to this many values is a shape, an axis or the like. */
const MAX_SETTING_VALUES = 16;

/** In a frozen graph the weights are constants, among the many that operations need. */
export function isFrozenWeight({
  source,
  dtype,
  shape,
}: Pick<Entry, "source" | "dtype" | "shape">): boolean {
  if (source !== "const") return false;
  if (dtype === null) return true;
  const { kind, isNumeric } = dtypeInfo(dtype);
  if (!isNumeric || shape.length === 0) return false;
  return kind === "float" || kind === "complex" || countOf(shape) > MAX_SETTING_VALUES;
}
