import { TensorProtoError, unexpected } from "../errors.js";
import { checkString, checkTensorTypes } from "../runtime/check.js";
import { basics } from "../runtime/basics-module.js";
import type { NumericArray, Tensor } from "../types.js";
import { formatElements } from "../values.js";

const MAX_CELLS = 2 ** 25;
/** Just under the longest string that V8 makes. */
const MAX_LENGTH = 500 << 20;
const CELLS_AT_ONCE = 1 << 16;

/** The spellings that JavaScript, Python, NumPy and pandas all read. */
const NON_FINITE: Record<string, string> = { nan: "NaN", inf: "Infinity", "-inf": "-Infinity" };
/** What makes a spreadsheet evaluate a cell, quoted or not. */
const FORMULA = /^(?:[\t\r\n]|[\s\p{Cc}]*[=+\-@＝＋－＠])/u;

const utf8 = /* @__PURE__ */ new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });

function escapeByte(byte: number): string {
  const isPlain = byte >= 0x20 && byte < 0x7f && byte !== 0x5c;
  return isPlain ? String.fromCharCode(byte) : `\\x${byte.toString(16).padStart(2, "0")}`;
}

function textOf(bytes: Uint8Array): string {
  try {
    return utf8.decode(bytes);
  } catch {
    return Array.from(bytes, escapeByte).join("");
  }
}

function textCell(element: unknown): string {
  const text = textOf(checkString(element));
  return `"${FORMULA.test(text) ? "'" : ""}${text.replaceAll('"', '""')}"`;
}

function* cells({ dtype, data }: Tensor): Generator<string[]> {
  const partDType = dtype === "complex64" ? "float32" : dtype === "complex128" ? "float64" : dtype;
  for (let at = 0; at < data.length; at += CELLS_AT_ONCE) {
    if (dtype === "string") {
      yield data.slice(at, at + CELLS_AT_ONCE).map(textCell);
    } else {
      const part = (data as NumericArray).subarray(at, at + CELLS_AT_ONCE);
      const flat = { dtype: partDType, shape: [part.length], data: part } as Tensor;
      yield formatElements(flat).map((number) => NON_FINITE[number] ?? number);
    }
  }
}

function checkLimit(found: number, limit: number, unit: string): void {
  if (found <= limit) return;
  throw new TensorProtoError(
    "LIMIT_EXCEEDED",
    `the CSV would have more than the limit of ${limit} ${unit}; take a slice`,
  );
}

/**
 * A tensor's values as CSV, with no header. A vector is one column. From rank 2 on, the last axis
 * gives the columns and the others the rows. A complex number takes two columns. Text that a
 * spreadsheet would take for a formula gets a leading apostrophe.
 */
export function toCsv(tensor: Tensor): string {
  const checked = checkTensorTypes(tensor);
  const { dtype, shape, data } = checked;
  if (dtype.kind === "variant" || dtype.kind === "resource") {
    unexpected("numbers or strings for a CSV", dtype.name, "UNSUPPORTED");
  }
  checkLimit(data.length, MAX_CELLS, "cells");
  basics.call((wasm, host) => wasm.validate(host.hold(checked)));

  const columns = (shape.length < 2 ? 1 : (shape.at(-1) ?? 1)) * (dtype.kind === "complex" ? 2 : 1);
  let csv = "";
  let written = 0;
  for (const batch of cells(tensor)) {
    const ended = batch.map((cell) => cell + (++written % columns === 0 ? "\n" : ","));
    const length = ended.reduce((sum, cell) => sum + cell.length, csv.length);
    checkLimit(length, MAX_LENGTH, "characters");
    csv += ended.join("");
  }
  return csv;
}
