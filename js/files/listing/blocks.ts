// The JavaScript half of src/quantization/blocks.h.
import { checkBytes, checkTensorTypes } from "../../base/check.js";
import type { NumericDType, Tensor } from "../../base/types.js";
import { cast } from "../../core/cast.js";
import { files } from "../../wasm/files-module.js";
import type { RawBlocks } from "./raw.js";

/** How a tensor is cut into blocks, each of which has a scale and a zero point. */
export interface Blocks {
  whole: readonly number[];
  block: readonly number[];
  scales: Tensor;
  zeroPoints?: Tensor;
  /** A value is divided by its scale, and not multiplied. */
  divides?: boolean;
  /** For each index along `axis`, which of the blocks along that axis it lies in. */
  groups?: { axis: number; indices: Tensor };
}

/** The block that gives each index along `axes` a scale of its own. */
export const channelBlock = (shape: readonly number[], axes: readonly number[]): number[] =>
  shape.map((size, axis) => (axes.includes(axis) ? 1 : size));

const bytesAs = (tensor: Tensor, dtype: NumericDType): Uint8Array =>
  checkBytes(cast(tensor, dtype).data);

function rawOf({ whole, block, scales, zeroPoints, divides = false, groups }: Blocks): RawBlocks {
  return {
    whole,
    block,
    scales: bytesAs(scales, "float32"),
    zeroPoints: zeroPoints ? bytesAs(zeroPoints, "float64") : checkBytes(Float64Array.of(0)),
    divides,
    groups: groups ? bytesAs(groups.indices, "int32") : new Uint8Array(),
    groupAxis: groups?.axis ?? 0,
    groupCount: scales.shape[groups?.axis ?? 0] ?? 0,
  };
}

/** Gives the float32 values of `stored`, which is the part of the whole that starts at `origin`. */
export function dequantizeBlocks(
  stored: Tensor,
  blocks: Blocks,
  origin = blocks.whole.map(() => 0),
): Tensor {
  const [checked, raw] = [checkTensorTypes(stored), rawOf(blocks)];
  return files.call((wasm) => wasm.dequantizeBlocks(checked, origin, raw));
}

/** Whether the largest magnitude in each block is `full` or zero. */
export function fillsBlocks(stored: Tensor, blocks: Blocks, full: number): boolean {
  const [checked, raw] = [checkTensorTypes(stored), rawOf(blocks)];
  return files.call((wasm) => wasm.fillsBlocks(checked, raw, full));
}
