// From records to batches of columns.
import { type Argument, send } from "../records/arguments.js";
import { callOnRows, type Rows } from "../records/rows.js";
import { ENCODINGS, FORMS } from "../generated/formats/example/column.js";
import { countOf } from "../runtime/arrays.js";
import { checkBytes, checkObject, checkString, isBytes } from "../runtime/check.js";
import { TensorProtoError, unexpected } from "../runtime/errors.js";
import type { Handle, Host } from "../runtime/host.js";
import type { Bytes, NumericArray, PackedStrings, Tensor } from "../runtime/types.js";
import { checkFeatures, inFeature, put, type Spec, typeText } from "./features.js";
import { examples } from "./module.js";
import type { Batch, Column, Features } from "./types.js";
import { bytesOf, flatten, pack, stringsOf, unpack } from "./values.js";

/** The members of a ColumnArrays, in src/formats/example/column.h. */
type ColumnArrays = [data: Handle, offsets: Handle, rowSplits: Handle, steps: number];
const MAX_DEFAULT_ELEMENTS = 2 ** 26;

/** A default as C++ takes it: each string, or all the numbers as one. A single value fills a row. */
function fallbackOf(spec: Spec): Uint8Array[] {
  if (spec.fallback === undefined) return [];
  const flat = flatten(spec.fallback, spec.dtype);
  const { data, count } = flat;
  const needed = spec.form === "fixed" ? countOf(spec.shape) : 1;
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

function columnOf(spec: Spec, size: number, arrays: ColumnArrays, host: Host): Column {
  const { dtype, form, isPacked } = spec;
  const [data, offsets, rowSplits] = arrays.slice(0, 3).map((handle) => host.value(handle));
  const steps = arrays[3];
  const outer = form === "fixed" ? [size] : form === "padded" ? [size, steps] : [steps];
  const shape = [...outer, ...spec.shape];
  const values = (
    isPacked
      ? { shape, bytes: data, offsets }
      : {
          dtype: dtype.name,
          shape,
          data: offsets ? unpack(data as Uint8Array, offsets as Int32Array) : data,
        }
  ) as Tensor | PackedStrings;
  return (form === "ragged" ? { values, rowSplits } : values) as Column;
}

/** Features that are checked once, to parse any number of batches with. */
export class Parser {
  readonly #specs: Spec[];
  readonly #arguments: Argument[];
  readonly #isClosed: boolean;

  /** If `isClosed`, a record may hold nothing but `features`. */
  constructor(features: unknown, isClosed = false) {
    this.#specs = checkFeatures(features);
    this.#isClosed = isClosed;
    this.#arguments = this.#specs.flatMap((spec): Argument[] => {
      const { name, dtype, form, encoding, shape } = spec;
      const fallback = inFeature(name, () => fallbackOf(spec));
      const kind = [dtype.number, FORMS.indexOf(form), ENCODINGS.indexOf(encoding)];
      return [checkString(name), ...kind, shape.length, ...shape, fallback.length, ...fallback];
    });
  }

  /** Whether a column's shape depends on all the records of its batch. */
  get pads(): boolean {
    return this.#specs.some(({ form }) => form === "padded");
  }

  parse(rows: Rows): Batch {
    const size = rows.ranges.length / 2;
    const list = [rows.bytes, rows.ranges, this.#specs.length, ...this.#arguments];
    return callOnRows(examples, rows, (wasm, host) => {
      const results = host.value(wasm.parse(...send(host, list), this.#isClosed)) as Int32Array;
      const columns: Batch["columns"] = {};
      for (let at = 0; at < results.length; at += 4) {
        const spec = this.#specs[at / 4] as Spec;
        const arrays = [results[at], results[at + 1], results[at + 2], results[at + 3]];
        put(columns, spec.name, columnOf(spec, size, arrays as ColumnArrays, host));
      }
      return { size, columns };
    });
  }
}

/** Parses serialized Examples into one batch of columns, as `tf.io.parse_example` does. */
export function parseExamples<const F extends Features>(
  records: Iterable<Bytes>,
  features: F,
): Batch<F> {
  const parser = new Parser(features);
  if (typeof records !== "object" || isBytes(records) || !(Symbol.iterator in Object(records))) {
    unexpected("a list of records", records);
  }
  const { data, offsets } = pack(Array.from(records, (record) => checkBytes(record, "a record")));
  const ranges = new Uint32Array(2 * (offsets.length - 1));
  for (let row = 0; row < offsets.length - 1; row++) {
    ranges[2 * row] = offsets[row] as number;
    ranges[2 * row + 1] = (offsets[row + 1] as number) - (offsets[row] as number);
  }
  return parser.parse({ bytes: data, ranges, placeOf: (row) => `record ${row}` }) as Batch<F>;
}

/** The buffers of a batch, each once: the list with which `postMessage` moves it without a copy. */
export function transferables(batch: Pick<Batch, "columns">): ArrayBuffer[] {
  const buffers = new Set<ArrayBufferLike>();
  const add = (part: unknown): void => {
    if (ArrayBuffer.isView(part)) buffers.add((part as NumericArray).buffer);
    else if (typeof part === "object" && part !== null) Object.values(part).forEach(add);
  };
  add(checkObject(checkObject(batch, "a batch").columns, "a batch's columns"));
  return [...buffers] as ArrayBuffer[];
}
