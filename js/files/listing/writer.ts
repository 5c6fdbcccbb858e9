// What a format needs to write many tensors. write-tensors.ts drives it.
import { dtypeInfo } from "../../core/dtype-info.js";
import { countOf } from "../../base/arrays.js";
import { TensorProtoError } from "../../base/errors.js";
import type { DType, Tensor } from "../../base/types.js";
import type { Warn } from "../../base/warnings.js";
import { allocate } from "../../io/data.js";
import type { Sink } from "../../io/output.js";
import { widthOf } from "./elements.js";

/** A tensor to be written. Its name is its own, and its dtype one that the format has. */
export interface Item {
  name: string;
  dtype: DType;
  shape: number[];
  /** Its values last only until the next item is asked for. */
  isTransient: boolean;
  /** `borrow` gives memory of the tensor's size, which is lent until it has been written. */
  load(borrow?: () => ArrayBuffer | undefined): Promise<Tensor>;
}

/** The files of one write. They take their places together, in the order of their making. */
export interface Output {
  /** For a format that `hasMetadata`. */
  metadata: Record<string, string>;
  warn: Warn;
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
  hasMetadata?: boolean;
  has(dtype: DType): boolean;
  write(output: Output, items: AsyncIterable<Item>): Promise<void>;
}

/** While a tensor of up to this size is written, the next such one is read. */
const MAX_OVERLAPPED_BYTES = 64 << 20;
/** A larger size may be a false claim, which is for the reader to refuse. */
const MAX_LENT_BYTES = 1 << 30;

export const sizeOf = ({ dtype, shape }: Item): number => countOf(shape) * widthOf(dtype);

/** Takes the largest of the spares or, if that is too small, drops it for new memory. */
function takeSpare(spares: ArrayBuffer[], size: number): ArrayBuffer {
  const largest = spares.sort((a, b) => a.byteLength - b.byteLength).pop();
  return largest && size <= largest.byteLength ? largest : (allocate(size).buffer as ArrayBuffer);
}

/** Loads each tensor in turn, and gives it to `write`, which must not keep it. */
export async function eachTensor(
  items: AsyncIterable<Item> | Iterable<Item>,
  write: (tensor: Tensor, item: Item) => Promise<void>,
): Promise<void> {
  // The first touch of new memory costs more than reading into it, so two buffers take turns.
  const spares: ArrayBuffer[] = [];
  let writing = Promise.resolve();
  for await (const item of items) {
    const size = dtypeInfo(item.dtype).isNumeric ? sizeOf(item) : Infinity;
    const isAlone = size > MAX_OVERLAPPED_BYTES;
    if (isAlone) await writing;
    let lent: ArrayBuffer | undefined;
    const borrow = (): ArrayBuffer | undefined =>
      size > MAX_LENT_BYTES ? undefined : (lent = takeSpare(spares, size));
    const [tensor] = await Promise.all([item.load(borrow), writing]);
    writing = write(tensor, item).then(() => {
      if (lent) spares.push(lent);
    });
    // A failure is thrown where it is awaited, which may be later.
    writing.catch(() => undefined);
    if (isAlone || item.isTransient) await writing;
  }
  await writing;
}

export function refuseName(format: string, reason: string): never {
  throw new TensorProtoError("INVALID_ARGUMENT", `${format} cannot have a name ${reason}`);
}
