// The JavaScript half of src/files/listing.h.
import { quote, TensorProtoError } from "../errors.js";
import type { ErrorCode } from "../generated/tables.js";
import { DTYPE_LIST } from "../runtime/arrays.js";
import { within } from "./faults.js";
import type { Range } from "./module.js";
import type { Entry, EntrySource, ModelSpec } from "./types.js";

/** In the order of Source. */
export const SOURCES = [
  "tensor",
  "record",
  "feature",
  "embedded",
  "simple_value",
  "histo",
  "image",
  "audio",
  "const",
  "default",
  "variable",
  "input",
  "output",
  "array",
  "slice",
] as const;

/** In the order of the members of Row. */
const enum Column {
  Source,
  DType,
  Shape,
  Offset,
  Size,
  Error,
  Name,
  Function,
  Signature,
  Plugin,
  Slice,
  Record,
  Step,
  WallTime,
  Index,
  MetaGraph,
  Shard,
  Checksum,
  Count,
}

export interface RawSignature {
  name: string;
  methodName: string;
  inputs: (Range & { name: string })[];
  outputs: (Range & { name: string })[];
}

export interface RawListing {
  rows: Float64Array;
  shapes: Float64Array;
  texts: Uint8Array;
  textEnds: Float64Array;
  errors: { code: ErrorCode; message: string; offset?: number }[];
  metaGraphs: { tags: string[]; tensorflowVersion: string; signatures: RawSignature[] }[];
  modelSpec?: ModelSpec;
}

/** What an entry says of its tensor. */
export type Description = {
  -readonly [Key in keyof Entry as Exclude<Key, "read" | "bytes">]: Entry[Key];
};

export interface Row extends Description, Range {
  shard?: number;
  checksum?: number;
  /** The slices of a variable: each one's key in the table, and its spec. */
  parts?: { key: string; spec: string }[];
}

/** Names an entry in a message. */
export function placeOf({ name, record }: Pick<Entry, "name" | "record">): string {
  const parts = [record === undefined ? "" : `record ${record}`, name === "" ? "" : quote(name)];
  return parts.filter(Boolean).join(", ");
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
  const cell = (column: Column): number => cells[at + column] as number;
  const number = (column: Column): number | undefined =>
    Number.isNaN(cell(column)) ? undefined : cell(column);
  const text = (column: Column): string | undefined =>
    Number.isNaN(cell(column)) ? undefined : texts[cell(column)];

  for (; at < cells.length; at += Column.Count) {
    const source = SOURCES[cell(Column.Source)];
    const name = text(Column.Name) ?? "";
    if (source === "slice") {
      ((rows.at(-1) as Row).parts ??= []).push({ key: name, spec: text(Column.Slice) ?? "" });
      continue;
    }
    const shape: number[] = [];
    const rankAt = number(Column.Shape);
    for (let axis = 1; rankAt !== undefined && axis <= (shapes[rankAt] as number); axis++) {
      shape.push(shapes[rankAt + axis] as number);
    }
    const row: Row = {
      name,
      source: source as EntrySource,
      dtype: DTYPE_LIST[cell(Column.DType) - 1]?.name ?? null,
      shape,
      offset: cell(Column.Offset),
      size: cell(Column.Size),
      record: number(Column.Record),
      step: number(Column.Step),
      wallTime: number(Column.WallTime),
      index: number(Column.Index),
      function: text(Column.Function),
      metaGraph: number(Column.MetaGraph),
      signature: text(Column.Signature),
      plugin: text(Column.Plugin),
      shard: number(Column.Shard),
      checksum: number(Column.Checksum),
    };
    const fault = Number.isNaN(cell(Column.Error)) ? undefined : listing.errors[cell(Column.Error)];
    if (fault) {
      const error = new TensorProtoError(fault.code, fault.message, fault);
      row.error = within(placeOf(row), error, base) as TensorProtoError;
    }
    rows.push(row);
  }
  return rows;
}
