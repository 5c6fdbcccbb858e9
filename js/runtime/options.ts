// Checks the options that every function that decodes or encodes tensors takes.
import type { DecodeOptions, EncodeOptions } from "../codec.js";
import { unexpected } from "../errors.js";
import { checkDType, type CheckedSlice, checkOptions, checkSlice } from "./check.js";

/** In the order of Storage in src/tensor/encode.h. */
const STORAGES: readonly unknown[] = ["auto", "content", "fields", "compact"];

export interface CheckedDecodeOptions {
  /** 0 for any. */
  dtype: number;
  slice: CheckedSlice | undefined;
  copy: boolean;
  strict: boolean;
  maxBytes: number;
}

const DEFAULTS: CheckedDecodeOptions = {
  dtype: 0,
  slice: undefined,
  copy: true,
  strict: false,
  maxBytes: 2 ** 31,
};

export function checkDecodeOptions(options: DecodeOptions | undefined): CheckedDecodeOptions {
  if (options === undefined) return DEFAULTS;
  const {
    dtype,
    slice,
    copy = true,
    strict = false,
    maxBytes = DEFAULTS.maxBytes,
  } = checkOptions(options);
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

export function checkStorage(options: EncodeOptions | undefined): number {
  if (options === undefined) return 0;
  const { storage = "auto" } = checkOptions(options);
  const index = STORAGES.indexOf(storage);
  return index >= 0 ? index : unexpected(`storage as one of ${STORAGES.join(", ")}`, storage);
}
