// Lets the operations that only move elements, and whose C++ takes only numbers, work on every dtype.
import { type Checked, checkDType, checkTensorTypes } from "../base/check.js";
import { TensorProtoError } from "../base/errors.js";
import type { Tensor } from "../base/types.js";
import { exactly } from "./cast.js";

type Move = (numeric: [Checked, ...Checked[]]) => Tensor;

/** Strings, variants and resources go through `move` as their positions, and are then looked up. */
function movePositions(tensors: Tensor[], move: Move): Tensor {
  let next = 0;
  const positions = tensors.map(({ shape, data }) => ({
    dtype: checkDType("uint32"),
    shape,
    data: new Uint32Array(data.length).map(() => next++),
    sizes: undefined,
  }));
  const elements = tensors.flatMap(({ data }) => data as unknown[]);
  const { shape, data } = move(positions as Parameters<Move>[0]);
  return {
    dtype: tensors[0]?.dtype,
    shape,
    data: Array.from(data as Uint32Array, (i) => elements[i]),
  } as Tensor;
}

/** Checks tensors of one dtype, and moves their elements. `noun` is what an error calls a tensor. */
export function rearrange(tensors: readonly unknown[], move: Move, noun = "tensor"): Tensor {
  const checked = new Array<Checked>(tensors.length);
  for (let i = 0; i < checked.length; i++) {
    const { dtype } = (checked[i] = checkTensorTypes(tensors[i]));
    if (dtype === checked[0]?.dtype) continue;
    throw new TensorProtoError(
      "DTYPE_MISMATCH",
      `${noun} ${i}: expected dtype ${checked[0]?.dtype.name}, found ${dtype.name}`,
    );
  }
  if (checked[0]?.dtype.array !== null) return move(checked as Parameters<Move>[0]);
  return movePositions(
    tensors.map((tensor) => exactly(tensor)),
    move,
  );
}
