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
import {
  byteLengthOf,
  DTYPE_LIST,
  type DTypeRow,
  lengthOf,
  UINT32,
  UINT8,
  WIDTHS,
} from "../base/arrays.js";
import type { Checked } from "../base/check.js";
import { codec } from "../wasm/codec-module.js";

// These members are words.
const [DTYPE, LENGTH, RANK, SHAPE] = [
  TRAY_DTYPE / 4,
  TRAY_LENGTH / 4,
  TRAY_RANK / 4,
  TRAY_SHAPE / 4,
];

/** The tray is static, so every instance has it at the same address. */
let tray = 0;

export function decodePlain(input: Uint8Array, wanted: number): Tensor | undefined {
  return codec.call((wasm, host) => {
    tray ||= wasm.tray();
    host.heapOf(UINT8).set(input, tray + TRAY_MESSAGE);
    if (!wasm.decodePlain(input.length)) return undefined;
    const words = host.heapOf(UINT32);
    const at = tray >> 2;
    const dtype = DTYPE_LIST[(words[at + DTYPE] as number) - 1] as DTypeRow;
    if (wanted !== 0 && wanted !== dtype.number) return undefined;
    const shape = new Array<number>(words[at + RANK] as number);
    for (let axis = 0; axis < shape.length; axis++)
      shape[axis] = words[at + SHAPE + axis] as number;
    const heap = host.heapOf(dtype.type);
    const first = (tray + TRAY_DATA) / (WIDTHS[dtype.type] as number);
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
  if (Array.isArray(data) || byteLengthOf(data) > MAX_PLAIN_BYTES || shape.length > MAX_PLAIN_RANK)
    return undefined;
  return codec.call((wasm, host) => {
    tray ||= wasm.tray();
    const words = host.heapOf(UINT32);
    const at = tray >> 2;
    words[at + DTYPE] = dtype.number;
    words[at + LENGTH] = lengthOf(data);
    words[at + RANK] = shape.length;
    for (let axis = 0; axis < shape.length; axis++)
      words[at + SHAPE + axis] = Math.min(shape[axis] as number, 2 ** 30);
    const heap = host.heapOf(dtype.type);
    heap.set(data as ArrayLike<number>, (tray + TRAY_DATA) / (WIDTHS[dtype.type] as number));
    const size = wasm.encodePlain(storage);
    return size === 0
      ? undefined
      : (host
          .heapOf(UINT8)
          .slice(
            tray + TRAY_MESSAGE,
            tray + TRAY_MESSAGE + size,
          ) as unknown as Uint8Array<ArrayBuffer>);
  });
}
