// Loads and unloads the tray of src/core/tensor/plain.h, the short cut for small tensors. Both functions
// give undefined for anything that must take the general path.
import {
  MAX_PLAIN_BYTES,
  MAX_PLAIN_RANK,
  TRAY_DATA,
  TRAY_DTYPE,
  TRAY_LENGTH,
  TRAY_MESSAGE,
  TRAY_RANK,
  TRAY_SHAPE,
} from "../generated/core/tensor/plain.js";
import type { Tensor } from "../base/types.js";
import { DTYPE_LIST, type DTypeRow, lengthOf, shiftOf, UINT32 } from "../base/arrays.js";
import type { Checked } from "../base/check.js";
import { codec } from "../wasm/codec-module.js";

// These members are words.
const DTYPE = TRAY_DTYPE >> 2;
const LENGTH = TRAY_LENGTH >> 2;
const RANK = TRAY_RANK >> 2;
const SHAPE = TRAY_SHAPE >> 2;

/** The tray is static, so every instance has it at the same address. */
let tray = 0;

export function decodePlain(input: Uint8Array, wanted: number): Tensor | undefined {
  return codec.call((wasm, host) => {
    tray ||= wasm.tray();
    host.heap().set(input, tray + TRAY_MESSAGE);
    if (!wasm.decodePlain(input.length)) return undefined;
    const words = host.heapOf(UINT32);
    const at = tray >> 2;
    const dtype = DTYPE_LIST[(words[at + DTYPE] as number) - 1] as DTypeRow;
    if (wanted !== 0 && wanted !== dtype.number) return undefined;
    const shape = new Array<number>(words[at + RANK] as number);
    for (let axis = 0; axis < shape.length; axis++)
      shape[axis] = words[at + SHAPE + axis] as number;
    const heap = host.heapOf(dtype.type);
    const first = (tray + TRAY_DATA) >> shiftOf(dtype.type);
    return {
      dtype: dtype.name,
      shape,
      data: heap.slice(first, first + (words[at + LENGTH] as number)),
    } as Tensor;
  });
}

export function encodePlain(
  { dtype, shape, data }: Checked,
  storage: number,
): Uint8Array<ArrayBuffer> | undefined {
  if (dtype.array === null || shape.length > MAX_PLAIN_RANK) return undefined;
  const length = lengthOf(data);
  if (length > MAX_PLAIN_BYTES >> shiftOf(dtype.type)) return undefined;
  return codec.call((wasm, host) => {
    tray ||= wasm.tray();
    const words = host.heapOf(UINT32);
    const at = tray >> 2;
    words[at + DTYPE] = dtype.number;
    words[at + LENGTH] = length;
    words[at + RANK] = shape.length;
    for (let axis = 0; axis < shape.length; axis++) {
      const size = shape[axis] as number;
      if (size > MAX_PLAIN_BYTES) return undefined;
      words[at + SHAPE + axis] = size;
    }
    host.heapOf(dtype.type).set(data as Float64Array, (tray + TRAY_DATA) >> shiftOf(dtype.type));
    const size = wasm.encodePlain(storage);
    const start = tray + TRAY_MESSAGE;
    return size === 0 ? undefined : host.heap().slice(start, start + size);
  });
}
