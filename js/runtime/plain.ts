// Loads and unloads the tray of src/tensor/plain.h, the short cut for small tensors. Both functions
// give undefined for anything that must take the general path.
import type { Tensor } from "../types.js";
import { DTYPE_LIST, type DTypeInfo, UINT32, UINT8 } from "./arrays.js";
import type { Checked } from "./check.js";
import { codec } from "./codec-module.js";

const MAX_PLAIN_RANK = 8;
export const MAX_PLAIN_BYTES = 1024;

// Where the tray's members are: the first four in words, the last two in bytes.
const [DTYPE, LENGTH, RANK, SHAPE] = [0, 1, 2, 3];
const [DATA, MESSAGE] = [64, 1152];

/** The tray is static, so every instance has it at the same address. */
let tray = 0;

export function decodePlain(input: Uint8Array, wanted: number): Tensor | undefined {
  return codec.call((wasm, host) => {
    tray ||= wasm.tray();
    host.heapOf(UINT8).set(input, tray + MESSAGE);
    if (!wasm.decodePlain(input.length)) return undefined;
    const words = host.heapOf(UINT32);
    const at = tray >> 2;
    const dtype = DTYPE_LIST[(words[at + DTYPE] as number) - 1] as DTypeInfo;
    if (wanted !== 0 && wanted !== dtype.number) return undefined;
    const shape = new Array<number>(words[at + RANK] as number);
    for (let axis = 0; axis < shape.length; axis++)
      shape[axis] = words[at + SHAPE + axis] as number;
    const heap = host.heapOf(dtype.type);
    const first = (tray + DATA) / heap.BYTES_PER_ELEMENT;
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
  if (Array.isArray(data) || data.byteLength > MAX_PLAIN_BYTES || shape.length > MAX_PLAIN_RANK)
    return undefined;
  return codec.call((wasm, host) => {
    tray ||= wasm.tray();
    const words = host.heapOf(UINT32);
    const at = tray >> 2;
    words[at + DTYPE] = dtype.number;
    words[at + LENGTH] = data.length;
    words[at + RANK] = shape.length;
    for (let axis = 0; axis < shape.length; axis++)
      words[at + SHAPE + axis] = Math.min(shape[axis] as number, 2 ** 30);
    const heap = host.heapOf(dtype.type);
    heap.set(data as ArrayLike<number>, (tray + DATA) / heap.BYTES_PER_ELEMENT);
    const size = wasm.encodePlain(storage);
    return size === 0
      ? undefined
      : (host
          .heapOf(UINT8)
          .slice(tray + MESSAGE, tray + MESSAGE + size) as unknown as Uint8Array<ArrayBuffer>);
  });
}
