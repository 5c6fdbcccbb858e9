import { cast, exactly } from "../core/cast.js";
import { dtypeInfo } from "../core/dtype-info.js";
import { analysis } from "../wasm/analysis-module.js";
import { checkDType, checkTensorTypes } from "../base/check.js";
import { TensorProtoError, unexpected } from "../base/errors.js";
import type { DType, NumericArray, Tensor } from "../base/types.js";

const MAX_CELLS = 2 ** 25;
/** Just under the longest string that V8 makes. */
const MAX_LENGTH = 500 << 20;
const CELLS_AT_ONCE = 1 << 16;

/** What makes a spreadsheet evaluate a cell, quoted or not. */
const FORMULA = /^(?:[\t\r\n]|[\s\p{Cc}]*[=+\-@\uff1d\uff0b\uff0d\uff20])/u;

const utf8 = /* @__PURE__ */ new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });

const BACKSLASH = 0x5c;
const LETTER_X = 0x78;
const HEX_DIGITS = "0123456789abcdef";

const isPlain = (byte: number): boolean => byte >= 0x20 && byte < 0x7f && byte !== BACKSLASH;

/** Writes each byte that is not printable ASCII as `\xNN`. */
function escapeBytes(bytes: Uint8Array): string {
  let length = 0;
  for (let i = 0; i < bytes.length; i++) length += isPlain(bytes[i] as number) ? 1 : 4;
  checkLimit(length, MAX_LENGTH, "characters");
  const escaped = new Uint8Array(length);
  for (let i = 0, at = 0; i < bytes.length; i++) {
    const byte = bytes[i] as number;
    if (isPlain(byte)) {
      escaped[at++] = byte;
    } else {
      escaped[at++] = BACKSLASH;
      escaped[at++] = LETTER_X;
      escaped[at++] = HEX_DIGITS.charCodeAt(byte >> 4);
      escaped[at++] = HEX_DIGITS.charCodeAt(byte & 15);
    }
  }
  return utf8.decode(escaped);
}

/** Bytes that are not UTF-8 are spelled out. */
export function spelledOut(bytes: Uint8Array): string {
  try {
    return utf8.decode(bytes);
  } catch {
    return escapeBytes(bytes);
  }
}

export const isFormula = (text: string): boolean => FORMULA.test(text);

/** A cell that stays text in a spreadsheet. */
export const textCell = (text: string): string =>
  `"${isFormula(text) ? "'" : ""}${text.replaceAll('"', '""')}"`;

function* textCells(strings: Uint8Array[], columns: number): Generator<string> {
  // A fill can repeat one long string millions of times, so their sum is checked first.
  checkLimit(
    strings.reduce((sum, { length }) => sum + length, 0),
    MAX_LENGTH,
    "bytes",
  );
  for (const [index, bytes] of strings.entries()) {
    const end = (index + 1) % columns === 0 ? "\n" : ",";
    yield textCell(spelledOut(bytes)) + end;
  }
}

/** The parts of a complex number count as two real ones. */
function* numberCells(dtype: DType, data: NumericArray, columns: number): Generator<string> {
  const { kind, bits } = checkDType(dtype);
  const real = kind === "complex" ? `float${bits / 2}` : dtype;
  for (let at = 0; at < data.length; at += CELLS_AT_ONCE) {
    const part = data.subarray(at, at + CELLS_AT_ONCE);
    const flat = checkTensorTypes({ dtype: real, shape: [part.length], data: part });
    yield analysis.call((wasm) => wasm.formatCsv(flat, columns, at % columns));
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
 * gives the columns and the others the rows. A complex number takes two columns. Floats
 * narrower than 32 bits are written as float32. Text that a spreadsheet would take for a formula
 * gets a leading apostrophe.
 */
export function toCsv(tensor: Tensor): string {
  const given = exactly(tensor);
  // The shortest text of a small float stands for its value only to a reader that knows the dtype.
  const { dtype, shape, data } = dtypeInfo(given.dtype).isSmallFloat
    ? cast(given, "float32")
    : given;
  const { kind } = checkDType(dtype);
  if (kind === "variant" || kind === "resource") {
    unexpected("numbers or strings for a CSV", dtype, "UNSUPPORTED");
  }
  checkLimit(data.length, MAX_CELLS, "cells");

  const columns = (shape.length < 2 ? 1 : (shape.at(-1) ?? 1)) * (kind === "complex" ? 2 : 1);
  const pieces =
    dtype === "string"
      ? textCells(data, columns)
      : numberCells(dtype, data as NumericArray, columns);
  let csv = "";
  for (const piece of pieces) {
    checkLimit(csv.length + piece.length, MAX_LENGTH, "characters");
    csv += piece;
  }
  return csv;
}
