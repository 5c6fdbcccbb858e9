// The options that every function that decodes or encodes tensors takes.
import { checkDType, type CheckedSlice, checkSlice } from "../base/check.js";
import { unexpected } from "../base/errors.js";
import { checkOptions, type OptionNames } from "../base/options.js";
import type { DataOf, DType, NumericDType, SliceLike } from "../base/types.js";
import { STORAGES } from "../generated/core/tensor/encode.js";

/** The options of {@link decode}, and of the other functions that read a tensor. */
export interface DecodeOptions<D extends DType = DType> {
  /** Refuses a tensor of any other dtype, and narrows the type of the result. */
  dtype?: D;
  /**
   * With `false`, `data` is a view of the input if the elements lie there whole, aligned and at their
   * final width. Otherwise, and by default, `data` is a copy.
   */
  copy?: boolean;
  /** Decodes only this part, such as `"[0:10]"`. The only step is 1. */
  slice?: SliceLike;
  /** Throws `DATA_LOSS` where the result would otherwise carry `warnings`. */
  strict?: boolean;
  /** The most memory that the result may take. The default is 2 GiB. */
  maxBytes?: number;
  /**
   * An array to write the elements into, in place of a new one. It must be the dtype's own kind of
   * array. If it is longer than the tensor, `data` is a view of its first elements.
   */
  into?: DataOf<D & NumericDType>;
}

/** The options of {@link encode}, and of the other functions that write a TensorProto. */
export interface EncodeOptions {
  /**
   * Which field holds the elements.
   *
   * - `auto`, the default, writes what `tf.io.serialize_tensor` writes.
   * - `content` writes `tensor_content`, for strings too.
   * - `fields` writes every element in the dtype's own field, such as `float_val`.
   * - `compact` writes the shorter of those two, and leaves off repeats of the last value.
   */
  storage?: "auto" | "content" | "fields" | "compact";
  /** Pads the message by up to nine bytes, so that `decode` with `copy: false` can view its numbers. */
  align?: boolean;
}

export interface CheckedDecodeOptions {
  /** The dtype's number, or 0 for any. */
  dtype: number;
  slice: CheckedSlice | undefined;
  copy: boolean;
  strict: boolean;
  maxBytes: number;
}

const DECODE_OPTIONS: OptionNames<DecodeOptions> = {
  dtype: true,
  copy: true,
  slice: true,
  strict: true,
  maxBytes: true,
  into: true,
};

export const ENCODE_OPTIONS: OptionNames<EncodeOptions> = { storage: true, align: true };

export const DECODE_DEFAULTS: CheckedDecodeOptions = {
  dtype: 0,
  slice: undefined,
  copy: true,
  strict: false,
  maxBytes: 2 ** 31,
};

const ENCODE_DEFAULTS = { storage: 0, align: false };

/** `known` names the options of the calling function, if they are not those of `decode`. */
export function checkDecodeOptions(
  options: unknown,
  known: Partial<typeof DECODE_OPTIONS> = DECODE_OPTIONS,
): CheckedDecodeOptions {
  if (options === undefined) return DECODE_DEFAULTS;
  const {
    dtype,
    slice,
    copy = true,
    strict = false,
    maxBytes = DECODE_DEFAULTS.maxBytes,
  } = checkOptions(options, known);
  if (typeof copy !== "boolean") unexpected("copy as a boolean", copy);
  if (typeof strict !== "boolean") unexpected("strict as a boolean", strict);
  if (typeof maxBytes !== "number" || !(maxBytes >= 0))
    unexpected("maxBytes as a number of at least 0", maxBytes);
  return {
    dtype: dtype === undefined ? 0 : checkDType(dtype).number,
    slice: slice === undefined ? undefined : checkSlice(slice),
    copy,
    strict,
    maxBytes: Math.min(maxBytes, Number.MAX_SAFE_INTEGER),
  };
}

/** The result's `storage` is an index in STORAGES. */
export function checkEncodeOptions(
  options: unknown,
  known: Partial<typeof ENCODE_OPTIONS> = ENCODE_OPTIONS,
): { storage: number; align: boolean } {
  if (options === undefined) return ENCODE_DEFAULTS;
  const { storage: name = "auto", align = false } = checkOptions(options, known);
  const storage = STORAGES.indexOf(name as "auto");
  if (storage < 0) unexpected(`storage as one of ${STORAGES.join(", ")}`, name);
  if (typeof align !== "boolean") unexpected("align as a boolean", align);
  if (align && name === "compact") unexpected("a storage that can be aligned", name);
  return { storage, align };
}
