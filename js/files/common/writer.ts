// What a format needs to write many tensors. write-tensors.ts drives it.
import { TensorProtoError } from "../../runtime/errors.js";
import type { DType, NumericArray, Tensor } from "../../runtime/types.js";
import type { Sink } from "../io/output.js";

/** A tensor to be written. Its name is its own, and its dtype one that the format has. */
export interface Item {
  name: string;
  dtype: DType;
  shape: number[];
  /** Its values last only until the next item is asked for. */
  isTransient: boolean;
  load(): Promise<Tensor>;
}

/** The files of one write. They take their places together, in the order of their making. */
export interface Output {
  /** The target. */
  create(): Promise<Sink>;
  /** For a format of several files, which a stream cannot take. */
  path(): string;
  createAt(path: string): Promise<Sink>;
}

export interface Writer {
  name: "checkpoint-v2" | "safetensors" | "npz" | "tfjs";
  /** The usual one comes first. */
  extensions: readonly string[];
  /** The files that it writes for a target, if those are not the target alone. */
  pathsOf?: (target: string) => string[];
  has(dtype: DType): boolean;
  write(output: Output, items: AsyncIterable<Item>): Promise<void>;
}

/** While a tensor of up to this size is written, the next one is read. */
const MAX_OVERLAPPED_BYTES = 64 << 20;

/** Loads each tensor in turn, and gives it to `write`. */
export async function eachTensor(
  items: AsyncIterable<Item> | Iterable<Item>,
  write: (tensor: Tensor, item: Item) => Promise<void>,
): Promise<void> {
  let writing = Promise.resolve();
  for await (const item of items) {
    const [tensor] = await Promise.all([item.load(), writing]);
    writing = write(tensor, item);
    // A failure is thrown where it is awaited, which may be later.
    writing.catch(() => undefined);
    const isSmall = (tensor.data as NumericArray).byteLength <= MAX_OVERLAPPED_BYTES;
    if (item.isTransient || !isSmall) await writing;
  }
  await writing;
}

export function refuseName(format: string, reason: string): never {
  throw new TensorProtoError("INVALID_ARGUMENT", `${format} cannot have a name ${reason}`);
}
