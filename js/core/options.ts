// Checks the options that every function that decodes or encodes tensors takes.
import { STORAGES } from "../generated/core/tensor/encode.js";
import { checkDType, type CheckedSlice, checkOptions, checkSlice } from "../base/check.js";
import { unexpected } from "../base/errors.js";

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

export function checkDecodeOptions(options: object | undefined): CheckedDecodeOptions {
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

export function checkStorage(options: object | undefined): number {
  if (options === undefined) return 0;
  const { storage = "auto" } = checkOptions(options);
  const index = STORAGES.findIndex((name) => name === storage);
  return index >= 0 ? index : unexpected(`storage as one of ${STORAGES.join(", ")}`, storage);
}
