// Writes Examples, one at a time or a batch of columns at once.
import { encode } from "../codec.js";
import { type Argument, send } from "../records/arguments.js";
import { countOf, typedArrayName, UINT32 } from "../runtime/arrays.js";
import {
  checkDType,
  checkInteger,
  checkObject,
  checkOptions,
  checkString,
} from "../runtime/check.js";
import { TensorProtoError, unexpected } from "../runtime/errors.js";
import { NO_HANDLE } from "../runtime/host.js";
import type { Tensor } from "../runtime/types.js";
import { checkFeatures, entriesOf, inFeature, isInteger, type Spec, typeText } from "./features.js";
import { examples } from "./module.js";
import type { EncodeExampleOptions, FeatureValue, Ragged } from "./types.js";
import {
  addLeaves,
  bytesOf,
  type Flat,
  flatten,
  fromLeaves,
  fromStrings,
  stringsOf,
  unpack,
} from "./values.js";

type Encoded = Uint8Array<ArrayBuffer>;

/** The values of one feature in some rows. */
interface Rows {
  flat: Flat;
  size: number;
  /** In elements. Without them, the rows are all as long. */
  splits?: Int32Array;
}

const MAX_RECENT_NAMES = 4096;
const recentNames = /* @__PURE__ */ new Map<string, Uint8Array>();

function nameBytes(name: string): Uint8Array {
  if (recentNames.size > MAX_RECENT_NAMES) recentNames.clear();
  let bytes = recentNames.get(name);
  if (!bytes) recentNames.set(name, (bytes = checkString(name)));
  return bytes;
}

function specsOf(options: unknown): Map<string, Spec> {
  const { features = {} } = checkOptions(options);
  return new Map(checkFeatures(features).map((spec) => [spec.name, spec]));
}

function mismatch(expected: string, found: string | number): never {
  throw new TensorProtoError("SIZE_MISMATCH", `expected ${expected}, found ${found}`);
}

const startOf = ({ flat, size, splits }: Rows, row: number): number =>
  splits ? (splits[row] as number) : (flat.count / size) * row;

function checkRowLengths(rows: Rows, spec: Spec): void {
  const step = countOf(spec.shape);
  for (let row = 0; row < (rows.splits ? rows.size : Math.min(rows.size, 1)); row++) {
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
    const [start, end] = [startOf(rows, row), startOf(rows, row + 1)];
    if (!(start >= 0 && start <= end && end <= count)) {
      mismatch("row splits in order and within the values", `${start} to ${end} of ${count}`);
    }
    const values = data.subarray(start * parts, end * parts);
    if (spec.encoding === "raw") return bytesOf(values);
    const steps = (end - start) / Math.max(1, countOf(spec.shape));
    const stated = spec.form === "fixed" ? spec.shape : [steps, ...spec.shape];
    const shape = spec.hasShape ? stated : (rowShape ?? (end - start === 1 ? stated : [steps]));
    return encode({ dtype: dtype.name, shape, data: values } as Tensor);
  });
  return fromStrings(strings);
}

/** An Example has no doubles, and rounding is for the user to ask for. */
function narrowDoubles(flat: Flat): Flat {
  const doubles = flat.data as Float64Array;
  const changed = doubles.find((value) => !Object.is(Math.fround(value), value));
  if (changed === undefined) {
    return { ...flat, dtype: checkDType("float32"), data: new Float32Array(doubles) };
  }
  throw new TensorProtoError(
    "DATA_LOSS",
    `an Example's floats are float32, which would round ${changed}; in \`features\`, give the dtype float32 to allow that, or float64 with an encoding`,
  );
}

/** Adds a Values of src/formats/example/encode.h to `list`. */
function addRows(list: Argument[], rows: Rows, spec: Spec | undefined, rowShape?: number[]): void {
  if (spec?.hasShape) checkRowLengths(rows, spec);
  let { flat, splits } = rows;
  if (spec && spec.encoding !== "list")
    [flat, splits] = [encodeRows(rows, spec, rowShape), undefined];
  if (flat.dtype.name === "float64") flat = narrowDoubles(flat);
  const stride = Math.floor(flat.count / Math.max(1, rows.size));
  const { dtype, data, offsets, strings = [] } = flat;
  list.push(dtype.number, data, offsets, strings.length);
  for (const string of strings) list.push(string);
  list.push(splits, stride);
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

function addValue(list: Argument[], name: string, value: unknown, spec: Spec | undefined): void {
  list.push(nameBytes(name));
  if (value === null) {
    list.push(0, undefined, undefined, 0, undefined, 0);
    return;
  }
  const flat = flattenAs(value, spec);
  addRows(list, { flat, size: 1 }, spec, flat.shape);
}

/** Adds the number of the entries that are not `undefined`, and then each. */
function addEach(
  list: Argument[],
  entries: [string, unknown][],
  add: (name: string, value: unknown) => void,
): void {
  const present = entries.filter(([, value]) => value !== undefined);
  list.push(present.length);
  for (const [name, value] of present) {
    inFeature(name, () => {
      add(name, value);
    });
  }
}

/** The steps of a feature list: the items of an array, or the rows of a tensor. */
function stepsOf(value: unknown): unknown[] {
  if (Array.isArray(value)) return Array.from(value as unknown[]);
  const flat = flatten(value, undefined);
  const { shape: [size, ...shape] = [], dtype, data } = flat;
  if (size === undefined) unexpected("an array of steps, or a tensor with a row for each", value);
  const items = stringsOf(flat) ?? data;
  const length = items.length / size;
  return Array.from({ length: size }, (_, step) => ({
    dtype: dtype.name,
    shape,
    data: items.slice(step * length, (step + 1) * length),
  }));
}

/** An Example, or with `featureLists` a SequenceExample. */
export function encodeRecord(
  context: unknown,
  featureLists: unknown,
  specs: Map<string, Spec>,
  isSorted: boolean,
): Encoded {
  const list: Argument[] = [];
  addEach(list, entriesOf(context, "the values"), (name, value) => {
    addValue(list, name, value, specs.get(name));
  });
  if (featureLists !== undefined) {
    addEach(list, entriesOf(featureLists, "featureLists"), (name, value) => {
      const steps = stepsOf(value);
      list.push(nameBytes(name), steps.length);
      for (const step of steps) addValue(list, "", step, specs.get(name));
    });
  }
  return examples.call((wasm, host) => {
    const sent = send(host, list);
    const bytes =
      featureLists === undefined
        ? wasm.encode(...sent, 1, isSorted, NO_HANDLE)
        : wasm.encodeSequence(...sent, isSorted);
    return host.value(bytes) as Encoded;
  });
}

/** Encodes a `tf.train.Example`, with its keys in byte order. */
export function encodeExample(
  values: Readonly<Record<string, FeatureValue | undefined>>,
  options?: EncodeExampleOptions,
): Uint8Array<ArrayBuffer> {
  return encodeRecord(values, undefined, specsOf(options), true);
}

/** Encodes a `tf.train.SequenceExample`. In `features`, a feature list is described by one step. */
export function encodeSequenceExample(
  example: {
    context?: Readonly<Record<string, FeatureValue | undefined>>;
    featureLists?: Readonly<Record<string, readonly FeatureValue[] | Tensor | undefined>>;
  },
  options?: EncodeExampleOptions,
): Uint8Array<ArrayBuffer> {
  const { context = {}, featureLists = {}, ...rest } = checkObject(example, "a SequenceExample");
  for (const key of Object.keys(rest)) unexpected("only context and featureLists", key);
  return encodeRecord(context, featureLists, specsOf(options), true);
}

function raggedRows({ values, rowSplits }: Ragged, size: number, spec: Spec | undefined): Rows {
  if (typedArrayName(rowSplits) !== "Int32Array") {
    unexpected("rowSplits as an Int32Array", rowSplits);
  }
  if (rowSplits.length !== size + 1) mismatch(`${size + 1} row splits`, rowSplits.length);
  const flat = flattenAs(values, spec);
  const step = countOf(flat.shape?.slice(1) ?? []);
  return { flat, size, splits: step === 1 ? rowSplits : rowSplits.map((split) => split * step) };
}

function listedRows(items: unknown[], size: number, spec: Spec | undefined): Rows {
  if (items.length !== size) mismatch(`${size} rows`, items.length);
  const leaves: unknown[] = [];
  const splits = new Int32Array(size + 1);
  for (let row = 0; row < size; row++) {
    addLeaves(items[row], spec?.dtype, leaves);
    splits[row + 1] = leaves.length;
  }
  return { flat: fromLeaves(leaves, spec?.dtype), size, splits };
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
 * Encodes one Example for each row of a batch. A column is as `parseExamples` gives it, or a typed
 * array, or an array with the value of each row. The records are views of one new buffer.
 */
export function encodeExamples(
  batch: { size: number; columns: Readonly<Record<string, FeatureValue | Ragged | undefined>> },
  options?: EncodeExampleOptions,
): Uint8Array<ArrayBuffer>[] {
  const specs = specsOf(options);
  const given = checkObject(batch, "a batch as { size, columns }");
  const size = checkInteger(given.size, "a batch's size", 0, 2 ** 28);
  const list: Argument[] = [];
  addEach(list, entriesOf(given.columns, "columns"), (name, column) => {
    const spec = specs.get(name);
    const rows = rowsOf(column, size, spec);
    list.push(nameBytes(name));
    addRows(list, rows, spec, rows.splits ? undefined : rows.flat.shape?.slice(1));
  });
  const offsets = new Uint32Array(size + 1);
  const bytes = examples.call((wasm, host) =>
    host.value(
      wasm.encode(...send(host, list), size, true, host.hold(offsets.subarray(1), UINT32)),
    ),
  );
  return unpack(bytes as Uint8Array, offsets) as Encoded[];
}
