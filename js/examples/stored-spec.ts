// What the C++ is asked to parse for a feature.
import { ENCODINGS, FORMS } from "../generated/formats/example/column.js";
import { countOf } from "../base/arrays.js";
import { checkDType } from "../base/check.js";
import { TensorProtoError, unexpected } from "../base/errors.js";
import { PICTURE_RANK, type Spec, typeText } from "./features.js";
import { bytesOf, flatten, stringsOf } from "./values.js";

/** A FeatureSpec of src/formats/example/column.h. */
export interface HostSpec {
  name: string;
  dtype: number;
  form: number;
  encoding: number;
  shape: number[];
  fallback: Uint8Array[];
  padding: Uint8Array | undefined;
  isViewed: boolean;
}

const MAX_DEFAULT_ELEMENTS = 2 ** 26;

/** A default as C++ takes it: each string, or all the numbers as one. A single value fills a row. */
function defaultOf(spec: Spec, needed: number): Uint8Array[] {
  if (spec.fallback === undefined) return [];
  const flat = flatten(spec.fallback, spec.dtype);
  const { data, count } = flat;
  if (needed > MAX_DEFAULT_ELEMENTS) {
    unexpected(
      `at most ${MAX_DEFAULT_ELEMENTS} values in a row with a default`,
      needed,
      "LIMIT_EXCEEDED",
    );
  }
  if (count !== needed && count !== 1) {
    const expected = needed === 1 ? "one value" : `one value or ${needed}`;
    throw new TensorProtoError(
      "SIZE_MISMATCH",
      `expected ${expected} as the default of ${typeText(spec)}, found ${count}`,
    );
  }
  // These are copies, since the caller's arrays may change while a data set is being read.
  const bytes = new Uint8Array(bytesOf(data));
  const strings = stringsOf(flat)?.map((string) => new Uint8Array(string));
  if (strings) {
    return count === needed
      ? strings
      : new Array<Uint8Array>(needed).fill(strings[0] as Uint8Array);
  }
  if (count === needed) return [bytes];
  const row = new Uint8Array(needed * bytes.length);
  for (let at = 0; at < row.length; at += bytes.length) row.set(bytes, at);
  return [row];
}

/** Pictures and deflated bytes are parsed as strings, and decoded afterwards. */
export function storedSpecOf(spec: Spec): Spec {
  const strings = { ...spec, dtype: checkDType("string"), encoding: "list" as const };
  if (spec.encoding === "image") return { ...strings, shape: spec.shape.slice(0, -PICTURE_RANK) };
  return spec.encoding === "zlib" ? { ...strings, form: "ragged", shape: [] } : spec;
}

/** `stored` comes from `storedSpecOf`. With `mayView`, strings stay in the records if they can. */
export function hostSpecOf(stored: Spec, isPadded: boolean, mayView: boolean): HostSpec {
  const { name, dtype, form, encoding, shape, isPacked } = stored;
  const fallback = defaultOf(stored, isPadded ? 1 : countOf(shape));
  const canView = dtype.kind === "string" && !isPacked && !isPadded && fallback.length === 0;
  return {
    name,
    dtype: dtype.number,
    form: FORMS.indexOf(form),
    encoding: ENCODINGS.findIndex((each) => each === encoding),
    shape,
    fallback: isPadded ? [] : fallback,
    padding: isPadded ? fallback[0] : undefined,
    isViewed: mayView && canView,
  };
}
