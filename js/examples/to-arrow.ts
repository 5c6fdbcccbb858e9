// A batch as an Arrow record batch. The library is passed in rather than imported.
import { countOf } from "../base/arrays.js";
import { checkList, checkObject, checkTensorTypes, checkText } from "../base/check.js";
import { unexpected } from "../base/errors.js";
import type { PackedStrings, Tensor } from "../base/types.js";
import { checkOptions, type OptionNames } from "../base/options.js";
import { entriesOf, inFeature, put } from "./features.js";
import type { Batch, Ragged } from "./types.js";
import { areText, pack } from "./values.js";

/** `apache-arrow`, as far as it gives the type of the result. */
export interface Arrow<RecordBatch = unknown> {
  RecordBatch: new (...parts: never[]) => RecordBatch;
}

/** The options of {@link toArrow}. */
export interface ToArrowOptions {
  /**
   * The string features that get the type Binary in every batch. Any other gets Utf8 in a batch where
   * all its strings are UTF-8, and Binary otherwise.
   */
  binary?: readonly string[];
}

const ARROW_OPTIONS: OptionNames<ToArrowOptions> = { binary: true };

const SIMPLE_TYPES = {
  bool: "Bool",
  int8: "Int8",
  int16: "Int16",
  int32: "Int32",
  int64: "Int64",
  uint8: "Uint8",
  uint16: "Uint16",
  uint32: "Uint32",
  uint64: "Uint64",
  float16: "Float16",
  float32: "Float32",
  float64: "Float64",
} as const;

interface Data {
  type: object;
}

type SimpleType = (typeof SIMPLE_TYPES)[keyof typeof SIMPLE_TYPES] | "Utf8" | "Binary";

/** The parts of the library that are used. */
interface Library extends Record<SimpleType, new () => object> {
  makeData(properties: object): Data;
  Field: new (name: string, type: object, isNullable: boolean) => object;
  List: new (item: object) => object;
  FixedSizeList: new (size: number, item: object) => object;
  RecordBatch: new (columns: Record<string, Data>) => unknown;
}

/** A bit for each byte, which is set if the byte is `wanted`. */
function bitsOf(bytes: Uint8Array, wanted: number): Uint8Array {
  const bits = new Uint8Array(Math.ceil(bytes.length / 8));
  bytes.forEach((byte, at) => {
    if (byte === wanted) (bits[at >> 3] as number) |= 1 << (at & 7);
  });
  return bits;
}

class ColumnWriter {
  constructor(
    readonly arrow: Library,
    readonly isBinary: boolean,
  ) {}

  write(column: Tensor | PackedStrings | Ragged): Data {
    if (!("rowSplits" in column)) return this.#rows(column);
    const { values, rowSplits, missing } = column;
    const child = this.#rows(values);
    const nulls = missing && {
      nullBitmap: bitsOf(missing, 0),
      nullCount: missing.reduce((sum, isMissing) => sum + isMissing, 0),
    };
    const type = new this.arrow.List(this.#itemOf(child));
    const length = rowSplits.length - 1;
    return this.arrow.makeData({ type, length, valueOffsets: rowSplits, child, ...nulls });
  }

  /** Each axis after the first is a list of a fixed size. */
  #rows(values: Tensor | PackedStrings): Data {
    const { shape } = values;
    let child = this.#elements(values);
    for (let axis = shape.length - 1; axis > 0; axis--) {
      const type = new this.arrow.FixedSizeList(shape[axis] as number, this.#itemOf(child));
      child = this.arrow.makeData({ type, length: countOf(shape.slice(0, axis)), child });
    }
    return child;
  }

  #elements(values: Tensor | PackedStrings): Data {
    if ("offsets" in values) return this.#strings(values.bytes, values.offsets);
    const { dtype, data } = checkTensorTypes(values);
    if (dtype.kind === "string") {
      const packed = pack(data as Uint8Array[]);
      return this.#strings(packed.data, packed.offsets);
    }
    const name = (SIMPLE_TYPES as Partial<Record<string, SimpleType>>)[dtype.name];
    if (!name) unexpected("a dtype that Arrow has", dtype.name, "UNSUPPORTED");
    const stored = name === "Bool" ? bitsOf(data as Uint8Array, 1) : data;
    return this.arrow.makeData({ type: new this.arrow[name](), length: data.length, data: stored });
  }

  #strings(data: Uint8Array, valueOffsets: Int32Array): Data {
    const name = !this.isBinary && areText(data, valueOffsets) ? "Utf8" : "Binary";
    const length = valueOffsets.length - 1;
    return this.arrow.makeData({ type: new this.arrow[name](), length, data, valueOffsets });
  }

  #itemOf({ type }: Data): object {
    return new this.arrow.Field("item", type, true);
  }
}

/**
 * Makes an Arrow `RecordBatch` of a batch, sharing the buffers of its numbers and packed strings. A
 * ragged feature becomes a list, which is null where a record lacks the feature.
 *
 * @example
 * ```js
 * import * as arrow from "apache-arrow";
 * const table = new arrow.Table([toArrow(batch, arrow)]);
 * ```
 */
export function toArrow<RecordBatch>(
  batch: Pick<Batch, "columns">,
  arrow: Arrow<RecordBatch>,
  options?: ToArrowOptions,
): RecordBatch {
  const library = checkObject(arrow, "the module apache-arrow") as unknown as Library;
  if (typeof library.makeData !== "function") unexpected("the module apache-arrow", arrow);
  const { binary = [] } = checkOptions(options, ARROW_OPTIONS);
  const binaries = checkList(binary, "binary", (name) => checkText(name, "a feature's name"));
  const columns: Record<string, Data> = {};
  for (const [name, column] of entriesOf(checkObject(batch, "a batch").columns, "columns")) {
    const writer = new ColumnWriter(library, binaries.includes(name));
    const write = (): Data => writer.write(checkObject(column, "a column") as unknown as Ragged);
    put(columns, name, inFeature(name, write));
  }
  return new library.RecordBatch(columns) as RecordBatch;
}
