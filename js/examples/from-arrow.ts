// An Arrow table as the columns that `encodeExamples` takes.
import { cast } from "../core/cast.js";
import { checkObject, checkString } from "../base/check.js";
import { quote, TensorProtoError, unexpected } from "../base/errors.js";
import type { NumericArray, PackedStrings, Tensor } from "../base/types.js";
import { inFeature, put, refuse, withMissing } from "./features.js";
import { joinColumns } from "./join.js";
import type { Batch, Column, Ragged } from "./types.js";
import { checkColumnSize, pack } from "./values.js";

/** The parts of a `RecordBatch` or `Table` that are used. */
export interface ArrowTable {
  numRows: number;
  schema: { fields: readonly { name: string }[] };
  /** Gives the column at a place in `schema.fields`. */
  getChildAt(index: number): unknown;
}

interface Type {
  typeId: number;
  bitWidth?: number;
  isSigned?: boolean;
  listSize?: number;
  dictionary?: Type;
  toString(): string;
}

/** One chunk of a column. */
interface Data {
  type: Type;
  length: number;
  offset: number;
  nullCount: number;
  values: NumericArray;
  valueOffsets: Int32Array | BigInt64Array;
  children: Data[];
  getValid(index: number): boolean;
  slice(offset: number, length: number): Data;
}

interface Vector extends Iterable<unknown> {
  data: Data[];
  constructor: new (chunks: Data[]) => Vector;
}

type Values = Tensor | PackedStrings;

/** The numbers of Arrow's types. */
const NULL = 1;
const INT = 2;
const FLOAT = 3;
const BOOL = 6;
const FIXED_SIZE_LIST = 16;
/** List and LargeList. */
const LISTS = [12, 21];
/** Binary, Utf8, LargeBinary and LargeUtf8. */
const PACKED_STRINGS = [4, 5, 19, 20];
/** FixedSizeBinary, BinaryView and Utf8View. */
const OTHER_STRINGS = [15, 23, 24];

/** Offsets that start at 0, and where the first one was. */
function offsetsOf({ valueOffsets, length }: Data): { offsets: Int32Array; start: number } {
  if (length === 0) return { offsets: new Int32Array(1), start: 0 };
  const given = valueOffsets.subarray(0, length + 1);
  const start = Number(given[0]);
  checkColumnSize(Number(given[length]) - start);
  if (start === 0 && given.BYTES_PER_ELEMENT === 4) return { offsets: given as Int32Array, start };
  return { offsets: Int32Array.from(given as Int32Array, (at) => Number(at) - start), start };
}

function numbersOf({ type, length, offset, values }: Data): Tensor {
  const shape = [length];
  if (type.typeId === BOOL) {
    const bitAt = (at: number): number => ((values[at >> 3] as number) >> (at & 7)) & 1;
    return { dtype: "bool", shape, data: Uint8Array.from({ length }, (_, i) => bitAt(offset + i)) };
  }
  const kind = type.typeId === FLOAT ? "float" : type.isSigned ? "int" : "uint";
  const dtype = `${kind}${8 * values.BYTES_PER_ELEMENT}`;
  const tensor = { dtype, shape, data: values.subarray(0, length) } as Tensor;
  return dtype === "float16" ? cast(tensor, "float32") : tensor;
}

class ColumnReader {
  constructor(readonly vector: Vector) {}

  read(): Column {
    const chunks = this.vector.data;
    const isRagged = chunks.some(
      ({ type, nullCount }) => nullCount > 0 || LISTS.includes(type.typeId),
    );
    const columns = chunks.map((data) =>
      isRagged ? this.#ragged(data) : this.#values(data, () => true),
    );
    return joinColumns(columns as Column[]);
  }

  #ragged(data: Data): Ragged {
    const { type, length, nullCount } = data;
    const isNull = (_: unknown, row: number): number => Number(!data.getValid(row));
    const missing = nullCount > 0 ? Uint8Array.from({ length }, isNull) : undefined;
    if (!LISTS.includes(type.typeId)) {
      const values = this.#values(data, (row) => !missing?.[row]);
      const rowSplits = Int32Array.from({ length: length + 1 }, (_, row) => row);
      return withMissing({ values, rowSplits }, missing);
    }
    const { offsets: rowSplits, start } = offsetsOf(data);
    const items = (data.children[0] as Data).slice(start, rowSplits[length] as number);
    const isUsed = (item: number): boolean =>
      !missing?.[rowSplits.findLastIndex((at) => at <= item)];
    return withMissing({ values: this.#values(items, isUsed), rowSplits }, missing);
  }

  /** What lies under a null row is not used, and may be null itself. */
  #values(data: Data, isUsed: (index: number) => boolean): Values {
    const { type, length } = data;
    for (let index = 0; data.nullCount > 0 && index < length; index++) {
      if (data.getValid(index) || !isUsed(index)) continue;
      throw new TensorProtoError("INVALID_VALUE", "an Example cannot hold a null inside a list");
    }
    if ([INT, FLOAT, BOOL].includes(type.typeId)) return numbersOf(data);
    if (type.typeId === FIXED_SIZE_LIST) {
      const size = type.listSize as number;
      const items = (data.children[0] as Data).slice(0, length * size);
      const inner = this.#values(items, (index) => isUsed(Math.floor(index / size)));
      return { ...inner, shape: [length, size, ...inner.shape.slice(1)] };
    }
    if (PACKED_STRINGS.includes(type.typeId)) {
      const { offsets, start } = offsetsOf(data);
      const bytes = data.values.subarray(start, start + (offsets[length] as number)) as Uint8Array;
      return { shape: [length], bytes, offsets };
    }
    if ([...PACKED_STRINGS, ...OTHER_STRINGS].includes((type.dictionary ?? type).typeId)) {
      const strings = Array.from(new this.vector.constructor([data]), (item) =>
        checkString(item ?? ""),
      );
      const { data: bytes, offsets } = pack(strings);
      return { shape: [length], bytes, offsets };
    }
    throw new TensorProtoError(
      "UNSUPPORTED",
      `an Example holds numbers, strings and lists of them, not ${quote(type.toString())} here: cast or drop the column`,
    );
  }
}

/**
 * Makes a batch for {@link encodeExamples} of an Arrow `RecordBatch` or `Table`, sharing its buffers
 * where it can. Columns may hold numbers, booleans, strings and lists of those. A null becomes a
 * missing feature.
 */
export function fromArrow(table: ArrowTable): Batch {
  if (typeof checkObject(table, "an Arrow table").getChildAt !== "function") {
    unexpected("an Arrow RecordBatch or Table", table);
  }
  const columns: Batch["columns"] = {};
  table.schema.fields.forEach(({ name }, index) => {
    if (Object.hasOwn(columns, name)) refuse(`there are two columns named ${quote(name)}`);
    const vector = table.getChildAt(index) as Vector;
    if (vector.data.every(({ type }) => type.typeId === NULL)) return;
    put(
      columns,
      name,
      inFeature(name, () => new ColumnReader(vector).read()),
    );
  });
  return { size: table.numRows, columns };
}
