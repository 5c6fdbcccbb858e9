// How far a weight has moved as a whole, which one large error among millions does not show.
import type { Tensor } from "../base/types.js";
import { cast } from "../core/cast.js";
import { dtypeInfo } from "../core/dtype-info.js";

function numbersOf(tensor: Tensor): Float32Array | Float64Array {
  const { kind, bits } = dtypeInfo(tensor.dtype);
  if (kind === "complex") return tensor.data as Float32Array | Float64Array;
  return cast(tensor, bits > 32 ? "float64" : "float32").data;
}

/**
 * The Euclidean norm of `b - a` over that of `a`, for numeric tensors of one shape. It is Infinity if
 * `a` is all zeros, and NaN if a value that differs is not finite.
 */
export function relativeErrorNorm(a: Tensor, b: Tensor): number {
  const [first, second] = [a, b].map((each) =>
    each.dtype === "float32" ? each.data : numbersOf(each),
  ) as [Float32Array, Float32Array];
  if (first.length !== second.length) return NaN;
  let error = 0;
  let size = 0;
  for (let i = 0; i < first.length; i++) {
    const x = first[i] as number;
    const y = second[i] as number;
    if (Number.isFinite(x) && Number.isFinite(y)) {
      error += (y - x) * (y - x);
      size += x * x;
    } else if (!Object.is(x, y)) return NaN;
  }
  return error === 0 ? 0 : Math.sqrt(error / size);
}
