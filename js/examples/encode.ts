// Writes Examples, one at a time or a batch of columns at once.
import { encode } from "../core/codec.js";
import { PRESENCES } from "../generated/formats/example/encode.js";
import { countOf, typedArrayName } from "../base/arrays.js";
import { checkBytes, checkDType, checkInteger, checkObject, checkText } from "../base/check.js";
import { TensorProtoError, unexpected } from "../base/errors.js";
import type { Tensor } from "../base/types.js";
import { checkOptions, type OptionNames, refuseUnknown } from "../base/options.js";
import {
  checkFeatures,
  entriesOf,
  inFeature,
  isInteger,
  refuse,
  type Spec,
  typeText,
} from "./features.js";
import { examples } from "./module.js";
import type { ColumnValue, EncodeExampleOptions, FeatureValue, Ragged } from "./types.js";
import {
  addLeaves,
  bytesOf,
  convert,
  type Flat,
  flatten,
  fromLeaves,
  fromStrings,
  type HostValues,
  unpack,
} from "./values.js";

type Encoded = Uint8Array<ArrayBuffer>;

/** The values of one feature in some rows. */
interface Rows {
  flat: Flat;
  size: number;
  /** In elements. Without them, the rows are all as long. */
  splits?: Int32Array;
  /** The index in PRESENCES for each row, unless all have a list. */
  presences?: Uint8Array;
}

const STRING = /* @__PURE__ */ checkDType("string");
const NO_LIST = /* @__PURE__ */ PRESENCES.indexOf("no_list");
const NO_FEATURE = /* @__PURE__ */ PRESENCES.indexOf("no_feature");

const presencesOf = (missing: Uint8Array | undefined): Uint8Array | undefined =>
  missing?.map((isMissing) => (isMissing ? NO_FEATURE : 0));

/** Pictures are given as the bytes of their files, since nothing here encodes them. */
function specToWrite(spec: Spec): Spec {
  if (spec.encoding === "zlib") refuse('the encoding "zlib" is only read; write with "raw"');
  if (spec.encoding !== "image") return spec;
  return { ...spec, dtype: checkDType("string"), encoding: "list", hasShape: false };
}

const ENCODE_OPTIONS: OptionNames<EncodeExampleOptions> = { features: true };

type Specs = Map<string, Spec> | undefined;

function specsOf(options: unknown): Specs {
  const { features } = checkOptions(options, ENCODE_OPTIONS);
  if (features === undefined) return undefined;
  return new Map(checkFeatures(features).map((spec) => [spec.name, specToWrite(spec)]));
}

function mismatch(expected: string, found: string | number): never {
  throw new TensorProtoError("SIZE_MISMATCH", `expected ${expected}, found ${found}`);
}

const startOf = ({ flat, size, splits }: Rows, row: number): number =>
  splits ? (splits[row] as number) : (flat.count / size) * row;

function checkRowLengths(rows: Rows, spec: Spec): void {
  const step = countOf(spec.shape);
  for (let row = 0; row < (rows.splits ? rows.size : Math.min(rows.size, 1)); row++) {
    if (rows.presences?.[row]) continue;
    const count = startOf(rows, row + 1) - startOf(rows, row);
    if (spec.form === "fixed" ? count === step : count === 0 || count % step === 0) continue;
    const expected = spec.form === "fixed" ? step : `a multiple of ${step}`;
    mismatch(`${expected} values for ${typeText(spec)}`, count);
  }
}

/** Makes one string of each row. `rowShape` is the shape that the values state for a row. */
function encodeRows(rows: Rows, spec: Spec, rowShape: number[] | undefined): Flat {
  const { dtype, data, count } = rows.flat;
  const parts = count === 0 ? 0 : data.length / count;
  const strings = Array.from({ length: rows.size }, (_, row) => {
    if (rows.presences?.[row]) return new Uint8Array(0);
    const [start, end] = [startOf(rows, row), startOf(rows, row + 1)];
    if (!(start >= 0 && start <= end && end <= count)) {
      mismatch("row splits in order and within the values", `${start} to ${end} of ${count}`);
    }
    const values = data.subarray(start * parts, end * parts);
    if (spec.encoding === "raw") return bytesOf(values);
    const steps = (end - start) / Math.max(1, countOf(spec.shape));
    const stated = spec.form === "fixed" ? spec.shape : [steps, ...spec.shape];
    const shape = spec.hasShape ? stated : (rowShape ?? (end - start === 1 ? stated : [steps]));
    return encode({ dtype: dtype.name, shape, data: values });
  });
  return fromStrings(strings);
}

/** An Example has no doubles, and rounding is for the user to ask for. */
function narrowDoubles(flat: Flat): Flat {
  const doubles = flat.data as Float64Array;
  const changed = doubles.find((value) => !Object.is(Math.fround(value), value));
  if (changed === undefined) return convert(flat, checkDType("float32"));
  throw new TensorProtoError(
    "DATA_LOSS",
    `an Example's floats are float32, which would round ${changed}; in \`features\`, give the dtype float32 to allow that, or float64 with an encoding`,
  );
}

function valuesOf(name: string, rows: Rows, spec?: Spec, rowShape?: number[]): HostValues {
  if (spec?.hasShape) checkRowLengths(rows, spec);
  let { flat, splits } = rows;
  if (spec && spec.encoding !== "list")
    [flat, splits] = [encodeRows(rows, spec, rowShape), undefined];
  if (flat.dtype.name === "float64") flat = narrowDoubles(flat);
  const { size, presences } = rows;
  const isOneRow = size === 1 && !splits && !presences;
  return {
    name,
    dtype: flat.dtype.number,
    data: flat.strings ? undefined : flat.data,
    offsets: flat.offsets,
    strings: flat.strings,
    text: undefined,
    rows: isOneRow
      ? undefined
      : { size, stride: Math.floor(flat.count / Math.max(1, size)), splits, presences },
  };
}

/** Integers of any width are written as they are, so none need become a bigint first. */
function flattenAs(value: unknown, spec: Spec | undefined): Flat {
  const isStated = typeof value === "object" && value !== null && "dtype" in value;
  const takesAnyInteger = spec?.dtype.name === "int64" && spec.encoding === "list";
  const isKept =
    takesAnyInteger &&
    (isStated ? isInteger(checkDType(value.dtype)) : typedArrayName(value) === "Int32Array");
  return flatten(value, isKept ? undefined : spec?.dtype);
}

function valuesOfOne(name: string, value: unknown, spec: Spec | undefined): HostValues {
  if (value === null) return { name, dtype: 0 };
  const takesOneString = !spec || (spec.dtype === STRING && countOf(spec.shape) === 1);
  if (typeof value === "string" && takesOneString) {
    // The text is encoded straight into the module, which saves making an array of it.
    return { name, dtype: STRING.number, text: checkText(value, "text") };
  }
  const flat = flattenAs(value, spec);
  return valuesOf(name, { flat, size: 1 }, spec, flat.shape);
}

/** Maps the entries that are not `undefined`. */
function mapPresent<Result>(
  entries: [string, unknown][],
  specs: Specs,
  make: (name: string, value: unknown, spec: Spec | undefined) => Result,
): Result[] {
  const results: Result[] = [];
  for (const [name, value] of entries) {
    if (value !== undefined)
      results.push(inFeature(name, () => make(name, value, specs?.get(name))));
  }
  return results;
}

const featuresOf = (values: unknown, specs: Specs): HostValues[] =>
  mapPresent(entriesOf(values, "the values"), specs, valuesOfOne);

/** The steps of a feature list: the items of an array, or the rows of a tensor. */
function stepsOf(value: unknown, spec: Spec | undefined): HostValues[] {
  if (Array.isArray(value)) return Array.from(value, (step) => valuesOfOne("", step, spec));
  const flat = flattenAs(value, spec);
  const [size, ...shape] = flat.shape ?? [];
  if (size === undefined) unexpected("an array of steps, or a tensor with a row for each", value);
  return [valuesOf("", { flat, size }, spec, shape)];
}

/**
 * Encodes one `tf.train.Example`, with its keys in byte order. A plain number could be int64 or
 * float32, so it needs a dtype in `features`. A value that the dtype cannot hold is an error.
 *
 * @example
 * ```js
 * encodeExample({ label: 3n, name: "cat", box: Float32Array.of(0.1, 0.5) });
 * encodeExample({ label: 3 }, { features: { label: { dtype: "int64" } } });
 * ```
 */
export function encodeExample(
  values: Readonly<Record<string, FeatureValue | undefined>>,
  options?: EncodeExampleOptions,
): Uint8Array<ArrayBuffer> {
  const features = featuresOf(values, specsOf(options));
  return examples.call((wasm) => wasm.encode(features, 1, undefined));
}

/**
 * Encodes one `tf.train.SequenceExample`. A feature list is an array with the value of each step, or
 * a tensor with a row for each step. In `features`, a feature list is described by one step.
 *
 * @example
 * ```js
 * encodeSequenceExample({ context: { id: 7n }, featureLists: { word: ["a", "cat"] } });
 * ```
 */
export function encodeSequenceExample(
  example: {
    context?: Readonly<Record<string, FeatureValue | undefined>>;
    featureLists?: Readonly<Record<string, readonly FeatureValue[] | Tensor | undefined>>;
  },
  options?: EncodeExampleOptions,
): Uint8Array<ArrayBuffer> {
  const given = checkObject(example, "a SequenceExample");
  refuseUnknown(given, { context: true, featureLists: true }, "key");
  const { context = {}, featureLists = {} } = given;
  const specs = specsOf(options);
  const features = featuresOf(context, specs);
  const lists = mapPresent(entriesOf(featureLists, "featureLists"), specs, (name, value, spec) => ({
    name,
    steps: stepsOf(value, spec),
  }));
  return examples.call((wasm) => wasm.encodeSequence(features, lists));
}

function raggedRows(column: Ragged, size: number, spec: Spec | undefined): Rows {
  const { values, rowSplits, missing } = column;
  if (typedArrayName(rowSplits) !== "Int32Array") {
    unexpected("rowSplits as an Int32Array", rowSplits);
  }
  if (rowSplits.length !== size + 1) mismatch(`${size + 1} row splits`, rowSplits.length);
  const flat = flattenAs(values, spec);
  const step = countOf(flat.shape?.slice(1) ?? []);
  const splits = step === 1 ? rowSplits : rowSplits.map((split) => split * step);
  const presences = presencesOf(missing && checkBytes(missing, "missing"));
  if (presences && presences.length !== size) mismatch(`${size} in missing`, presences.length);
  return { flat, size, splits, presences };
}

function listedRows(items: unknown[], size: number, spec: Spec | undefined): Rows {
  if (items.length !== size) mismatch(`${size} rows`, items.length);
  const leaves: unknown[] = [];
  const splits = new Int32Array(size + 1);
  const presences = new Uint8Array(size);
  for (let row = 0; row < size; row++) {
    const item = items[row];
    if (item === null) presences[row] = NO_LIST;
    else if (item === undefined) presences[row] = NO_FEATURE;
    else addLeaves(item, spec?.dtype, leaves);
    splits[row + 1] = leaves.length;
  }
  // If no row has a list, the dtype is never written.
  const dtype =
    spec?.dtype ?? (size === 0 || presences.includes(0) ? undefined : checkDType("int64"));
  return { flat: fromLeaves(leaves, dtype), size, splits, presences };
}

function rowsOf(column: unknown, size: number, spec: Spec | undefined): Rows {
  if (Array.isArray(column)) return listedRows(column, size, spec);
  if ("rowSplits" in checkObject(column, "a column"))
    return raggedRows(column as Ragged, size, spec);
  const flat = flattenAs(column, spec);
  const { shape, count } = flat;
  if (shape && shape[0] !== size) mismatch(`${size} rows`, `the shape [${shape.join(", ")}]`);
  if (count % size > 0) mismatch(`as many values for each of ${size} rows`, count);
  return { flat, size };
}

/**
 * Encodes one Example for each row of a batch. A column is one that {@link parseExamples} gives, a
 * typed array, or an array with the value of each row, where `undefined` leaves the feature out.
 * The records are views of one new buffer.
 *
 * @example
 * ```js
 * encodeExamples({ size: 2, columns: { label: Int32Array.of(0, 1), tags: [["a"], undefined] } });
 * ```
 */
export function encodeExamples(
  batch: { size: number; columns: Readonly<Record<string, ColumnValue | undefined>> },
  options?: EncodeExampleOptions,
): Uint8Array<ArrayBuffer>[] {
  const specs = specsOf(options);
  const given = checkObject(batch, "a batch as { size, columns }");
  const size = checkInteger(given.size, "a batch's size", 0, 2 ** 28);
  const features = mapPresent(entriesOf(given.columns, "columns"), specs, (name, column, spec) => {
    const rows = rowsOf(column, size, spec);
    return valuesOf(name, rows, spec, rows.splits ? undefined : rows.flat.shape?.slice(1));
  });
  const offsets = new Uint32Array(size + 1);
  const bytes = examples.call((wasm) => wasm.encode(features, size, offsets.subarray(1)));
  return unpack(bytes, offsets) as Encoded[];
}
