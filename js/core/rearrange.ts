import { type Checked, checkDType, checkTensorTypes } from "../base/check.js";
import { TensorProtoError } from "../base/errors.js";
import type { Tensor } from "../base/types.js";

/** `noun` is what the message calls one of the tensors. */
export function checkOneDType(tensors: Tensor[], noun: string): void {
  const expected = tensors[0]?.dtype;
  const other = tensors.findIndex(({ dtype }) => dtype !== expected);
  if (other < 0) return;
  throw new TensorProtoError(
    "DTYPE_MISMATCH",
    `${noun} ${other}: expected dtype ${expected}, found ${tensors[other]?.dtype}`,
  );
}

/**
 * Moves the elements of tensors by `move`, which takes only numeric ones. Strings, variants and
 * resources go through it as their positions, and are then looked up.
 */
export function rearrange(tensors: Tensor[], move: (numeric: Checked[]) => Tensor): Tensor {
  const [first] = tensors;
  if (first === undefined || !Array.isArray(first.data))
    return move(tensors.map((tensor) => checkTensorTypes(tensor)));
  let next = 0;
  const positions = tensors.map(({ shape, data }) => ({
    dtype: checkDType("uint32"),
    shape,
    data: new Uint32Array(data.length).map(() => next++),
    sizes: undefined,
  }));
  const elements = tensors.flatMap(({ data }) => data as unknown[]);
  const { shape, data } = move(positions);
  return {
    dtype: first.dtype,
    shape,
    data: Array.from(data as Uint32Array, (i) => elements[i]),
  } as Tensor;
}
