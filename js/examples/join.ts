// Makes one batch of its parts, none of whose columns is padded.
import { joinBytes } from "../io/data.js";
import { ARRAY_TYPES, type ArrayType } from "../base/arrays.js";
import { checkDType } from "../base/check.js";
import type { NumericArray, PackedStrings, Tensor } from "../base/types.js";
import { put, withMissing } from "./features.js";
import type { Batch, Column, Ragged } from "./types.js";
import { bytesOf, checkColumnSize } from "./values.js";

/** Joins offsets or row splits, which each start at 0. */
function joinPlaces(parts: Int32Array[]): Int32Array {
  const joined = new Int32Array(parts.reduce((count, { length }) => count + length - 1, 1));
  let at = 0;
  for (const part of parts) {
    const start = joined[at] as number;
    checkColumnSize(start + (part.at(-1) as number));
    for (let i = 1; i < part.length; i++) joined[++at] = start + (part[i] as number);
  }
  return joined;
}

function joinValues(parts: (Tensor | PackedStrings)[]): Tensor | PackedStrings {
  const first = parts[0] as Tensor | PackedStrings;
  const shape = first.shape.with(
    0,
    parts.reduce((rows, part) => rows + (part.shape[0] as number), 0),
  );
  if ("offsets" in first) {
    const packed = parts as PackedStrings[];
    const offsets = joinPlaces(packed.map((part) => part.offsets));
    return { shape, bytes: joinBytes(packed.map((part) => part.bytes)), offsets };
  }
  const { dtype } = first;
  const arrays = (parts as Tensor[]).map((part) => part.data);
  if (dtype === "string") return { dtype, shape, data: (arrays as Uint8Array[][]).flat() };
  const { buffer } = joinBytes((arrays as NumericArray[]).map(bytesOf));
  const Type = ARRAY_TYPES[checkDType(dtype).type] as ArrayType;
  return { dtype, shape, data: new Type(buffer) } as Tensor;
}

function joinMissing(parts: Ragged[]): Uint8Array | undefined {
  if (!parts.some(({ missing }) => missing)) return undefined;
  return joinBytes(
    parts.map(({ missing, rowSplits }) => missing ?? new Uint8Array(rowSplits.length - 1)),
  );
}

export function joinColumns(parts: Column[]): Column {
  if (parts.length === 1) return parts[0] as Column;
  if (!("rowSplits" in (parts[0] as Column))) return joinValues(parts as Tensor[]) as Column;
  const ragged = parts as Ragged[];
  const rowSplits = joinPlaces(ragged.map((part) => part.rowSplits));
  const values = joinValues(ragged.map((part) => part.values));
  return withMissing({ values, rowSplits }, joinMissing(ragged)) as Column;
}

export function joinBatches(parts: Batch[]): Batch {
  const first = parts[0] as Batch;
  if (parts.length === 1) return first;
  const columns: Batch["columns"] = {};
  for (const name of Object.keys(first.columns)) {
    put(columns, name, joinColumns(parts.map((part) => part.columns[name] as Column)));
  }
  return { size: parts.reduce((size, part) => size + part.size, 0), columns };
}
