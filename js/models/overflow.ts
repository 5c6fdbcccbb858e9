// A cast that rounds a weight keeps a model usable. One that overflows does not.
import type { NumericDType, Tensor } from "../base/types.js";
import { cast } from "../core/cast.js";
import { dtypeInfo } from "../core/dtype-info.js";
import { stats } from "../ops/values.js";

/** A finite value of a tensor that lies outside the range of `dtype`, if it has one. */
export function overflowIn(tensor: Tensor, dtype: NumericDType): number | undefined {
  const { kind } = dtypeInfo(dtype);
  if (kind === "complex" || dtypeInfo(tensor.dtype).kind === "complex") return undefined;
  const { min, max } = stats(tensor);
  const ends = {
    dtype: "float64",
    shape: [2],
    data: Float64Array.of(min, max),
  } as Tensor<"float64">;
  const after = cast(cast(ends, dtype), "float64").data;
  // A float that overflows is no longer finite, and an integer is far from what it was.
  const isLost = (end: number, at: number): boolean =>
    kind === "float" ? !Number.isFinite(after[at]) : Math.abs((after[at] as number) - end) >= 1;
  return ends.data.find((end, at) => Number.isFinite(end) && isLost(end, at));
}
