// The JavaScript half of src/listing/listing.h.
import type { Range } from "../../io/data.js";
import { ROW, ROW_LENGTH, type Source, SOURCES } from "../../generated/listing/listing.js";
import { DTYPE_LIST } from "../../base/arrays.js";
import { quote, TensorProtoError, within } from "../../base/errors.js";
import type { Slice } from "../../base/types.js";
import type { RawListing } from "./raw.js";
import type { Entry } from "./types.js";

/** What an entry says of its tensor. */
export type Description = {
  -readonly [Key in keyof Entry as Exclude<Key, "read" | "bytes">]: Entry[Key];
};

export interface Row extends Description, Range {
  /** How its bytes hold the tensor: a position in FORMS. */
  form: number;
  shard?: number;
  checksum?: number;
  /** The slices of a variable: each one's key in the table, and where it lies. */
  parts?: { key: string; slice: Slice }[];
}

/** Names an entry in a message. */
export function placeOf(entry: Pick<Entry, "file" | "record" | "function" | "name">): string {
  const parts = [
    entry.file && quote(entry.file),
    entry.record !== undefined && `record ${entry.record}`,
    entry.function && `function ${quote(entry.function)}`,
    entry.name && quote(entry.name),
  ];
  return parts.filter(Boolean).join(", ");
}

/** `numbers` has the start and length of each axis in turn, with -1 for all of one. */
function sliceOf(numbers: number[]): Slice {
  const slice: Slice = [];
  for (let at = 0; at < numbers.length; at += 2) {
    const length = numbers[at + 1] as number;
    slice.push({ start: numbers[at] as number, length: length < 0 ? null : length });
  }
  return slice;
}

const utf8 = /* @__PURE__ */ new TextDecoder("utf-8", { ignoreBOM: true });

/** `base` is where in the file the listed bytes start. It applies to the offsets of errors. */
export function rowsOf(listing: RawListing, base: number | null = 0): Row[] {
  const { rows: cells, shapes, textEnds } = listing;
  const texts = Array.from(textEnds, (end, i) =>
    utf8.decode(listing.texts.subarray(textEnds[i - 1] ?? 0, end)),
  );
  const rows: Row[] = [];
  let at = 0;
  const cell = (column: number): number => cells[at + column] as number;
  const number = (column: number): number | undefined =>
    Number.isNaN(cell(column)) ? undefined : cell(column);
  const text = (column: number): string | undefined =>
    Number.isNaN(cell(column)) ? undefined : texts[cell(column)];

  for (; at < cells.length; at += ROW_LENGTH) {
    const source = SOURCES[cell(ROW.source)] as Source;
    const name = text(ROW.name) ?? "";
    const shape: number[] = [];
    const rankAt = number(ROW.shape);
    for (let axis = 1; rankAt !== undefined && axis <= (shapes[rankAt] as number); axis++) {
      shape.push(shapes[rankAt + axis] as number);
    }
    if (source === "slice") {
      ((rows.at(-1) as Row).parts ??= []).push({ key: name, slice: sliceOf(shape) });
      continue;
    }
    const row: Row = {
      name,
      source,
      form: cell(ROW.form),
      dtype: DTYPE_LIST[cell(ROW.dtype) - 1]?.name ?? null,
      shape,
      offset: cell(ROW.offset),
      size: cell(ROW.size),
      record: number(ROW.record),
      step: number(ROW.step),
      wallTime: number(ROW.wallTime),
      index: number(ROW.index),
      function: text(ROW.function),
      metaGraph: number(ROW.metaGraph),
      signature: text(ROW.signature),
      plugin: text(ROW.plugin),
      shard: number(ROW.shard),
      checksum: number(ROW.checksum),
    };
    const fault = Number.isNaN(cell(ROW.error)) ? undefined : listing.errors[cell(ROW.error)];
    if (fault) {
      const error = new TensorProtoError(fault.code, fault.message, fault);
      row.error = within(placeOf(row), error, base) as TensorProtoError;
    }
    rows.push(row);
  }
  return rows;
}
