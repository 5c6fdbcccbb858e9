// One feature or feature list of a parser: what the C++ is asked for, and what is made of its answer.
import type { COLUMN_ARRAYS } from "../generated/formats/example/column.js";
import { inRecord, type Rows } from "../records/rows.js";
import { quote, within } from "../base/errors.js";
import type { PackedStrings, Tensor } from "../base/types.js";
import { refuse, type Spec, withMissing } from "./features.js";
import { inflateColumn } from "./inflate.js";
import { decodePictures } from "./pictures.js";
import { type HostSpec, hostSpecOf, storedSpecOf } from "./stored-spec.js";
import type { Column, DecodeImage, ListColumn, Ragged } from "./types.js";
import { unpack, viewsOf } from "./values.js";

/** A ColumnArrays of src/formats/example/column.h, with arrays in place of its handles. */
export interface ColumnArrays extends Record<keyof typeof COLUMN_ARRAYS, unknown> {
  data: Uint8Array;
  offsets: Int32Array | undefined;
  rowSplits: Int32Array | undefined;
  missing: Uint8Array | undefined;
  stepSplits: Int32Array | undefined;
  steps: number;
}

export interface ColumnSettings {
  /** With `false`, strings may be views of the records. */
  copy?: boolean;
  decodeImage?: DecodeImage;
}

type Values = Tensor | PackedStrings;

/** The row that holds an item, given where each row starts. */
const rowAt = (splits: Int32Array, item: number): number =>
  splits.findLastIndex((start) => start <= item);

export class ColumnParser {
  readonly sent: HostSpec;
  readonly #stored: Spec;
  readonly #decodeImage: DecodeImage | undefined;

  constructor(
    readonly spec: Spec,
    isList: boolean,
    { copy = true, decodeImage }: ColumnSettings,
  ) {
    if (isList && (spec.form === "padded" || spec.encoding === "zlib")) {
      refuse('a feature list is described by one step, which is fixed or ragged, and not "zlib"');
    }
    if (spec.encoding === "image" && !decodeImage) {
      refuse('pictures need the option decodeImage, from "tensorproto/images"');
    }
    this.#stored = storedSpecOf(spec);
    this.#decodeImage = decodeImage;
    const isPadded = isList ? spec.form === "fixed" : spec.form === "padded";
    // Strings that are decoded at once need no copy.
    this.sent = hostSpecOf(this.#stored, isPadded, !copy || this.#stored !== spec);
  }

  column(arrays: ColumnArrays, rows: Rows): Column {
    const { rowSplits, missing, steps } = arrays;
    const size = rows.ranges.length / 2;
    if (!rowSplits) {
      const outer = this.spec.form === "padded" ? [size, steps] : [size];
      return this.#decoded(this.#values(arrays, outer, rows), rows, (row) => row) as Column;
    }
    const stored = this.#values(arrays, [steps], rows);
    if (this.spec.encoding === "zlib") {
      const strings = { values: stored as Tensor<"string">, rowSplits, missing };
      const blame = (row: number, error: unknown): unknown => this.#blame(rows, row, error);
      return inflateColumn(strings, this.spec, blame) as Column;
    }
    const values = this.#decoded(stored, rows, (step) => rowAt(rowSplits, step));
    return withMissing({ values, rowSplits }, missing) as Column;
  }

  list(arrays: ColumnArrays, rows: Rows): { column: ListColumn; lengths: Int32Array } {
    const { rowSplits, steps } = arrays;
    const stepSplits = arrays.stepSplits as Int32Array;
    const lengths = stepSplits.slice(1).map((end, row) => end - (stepSplits[row] as number));
    if (!rowSplits) {
      const stored = this.#values(arrays, [lengths.length, steps], rows);
      const column = this.#decoded(stored, rows, (row) => row, lengths) as ListColumn;
      return { column, lengths };
    }
    const rowOf = (item: number): number => rowAt(stepSplits, rowAt(rowSplits, item));
    const values = this.#decoded(this.#values(arrays, [steps], rows), rows, rowOf);
    const ofSteps: Ragged = { values, rowSplits };
    return { column: { values: ofSteps, rowSplits: stepSplits } as ListColumn, lengths };
  }

  #values({ data, offsets }: ColumnArrays, outer: number[], rows: Rows): Values {
    const { dtype, isPacked } = this.#stored;
    const shape = [...outer, ...this.#stored.shape];
    if (!offsets) return { dtype: dtype.name, shape, data } as Tensor;
    if (isPacked) return { shape, bytes: data, offsets };
    const strings = this.sent.isViewed
      ? viewsOf(rows.bytes, new Uint32Array(data.buffer))
      : unpack(data, offsets);
    return { dtype: "string", shape, data: strings };
  }

  /** `rowOf` gives the record for a place on the first axis. With `lengths`, the second is padded. */
  #decoded(
    stored: Values,
    rows: Rows,
    rowOf: (place: number) => number,
    lengths?: Int32Array,
  ): Values {
    if (this.spec.encoding !== "image") return stored;
    const strings = stored as Tensor<"string">;
    const [places = 0, longest = 0] = strings.shape;
    const inPlace = strings.data.length / places;
    const placeOf = (index: number): number => Math.floor(index / inPlace);
    const stepOf = (index: number): number => Math.floor(((index % inPlace) * longest) / inPlace);
    return decodePictures(strings, this.spec, this.#decodeImage as DecodeImage, {
      isPadding: lengths && ((index) => stepOf(index) >= (lengths[placeOf(index)] as number)),
      blame: (index, error) => this.#blame(rows, rowOf(placeOf(index)), error),
    });
  }

  #blame(rows: Rows, row: number, error: unknown): unknown {
    return inRecord(rows.placeOf(row), within(`feature ${quote(this.spec.name)}`, error));
  }
}
