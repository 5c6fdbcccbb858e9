// Numbers and names as the page writes them.
import { escapeControls, type PartialShape } from "tensorproto";
import type { Fault, Summary } from "./types.js";

const grouping = new Intl.NumberFormat("en");

export const whole = (count: number): string => grouping.format(count);

export const plural = (count: number, one: string, many = `${one}s`): string =>
  `${whole(count)} ${count === 1 ? one : many}`;

/** For statistics and axes. Elements are never rounded. */
export function rounded(value: number, digits = 5): string {
  if (!Number.isFinite(value)) return Number.isNaN(value) ? "nan" : value > 0 ? "inf" : "-inf";
  if (Number.isInteger(value) && Math.abs(value) < 1e10) return String(value);
  const size = Math.abs(value);
  if (size >= 1e-3 && size < Math.max(1e7, 10 ** digits)) {
    return String(size < 10 ** digits ? Number(value.toPrecision(digits)) : Math.round(value));
  }
  return value.toExponential(digits - 1).replace(/\.?0*e/, "e");
}

/** A number on the scale of some values, with the digits that it takes to tell them apart. */
export function figure(
  value: number,
  { min, max, base, isInteger }: Pick<Summary, "min" | "max" | "base" | "isInteger">,
  digits = 5,
): string {
  if (base !== 0n) return String(base + BigInt(Math.round(value)));
  if (isInteger && Number.isSafeInteger(value)) return String(value);
  const sharedDigits = min < max ? Math.floor(Math.log10(Math.max(-min, max) / (max - min))) : 0;
  return rounded(value, Math.min(17, digits + Math.max(0, sharedDigits)));
}

export function byteSize(bytes: number): string {
  if (bytes < 1000) return plural(bytes, "byte");
  const power = Math.min(4, Math.floor(Math.log10(bytes) / 3));
  return `${Number((bytes / 1000 ** power).toPrecision(3))} ${"kMGT"[power - 1]}B`;
}

export const shapeText = (shape: PartialShape): string =>
  shape === null ? "unknown rank" : `[${shape.map((size) => size ?? "?").join(", ")}]`;

export const typeText = ({ dtype, shape }: { dtype: unknown; shape: PartialShape }): string =>
  `${String(dtype)} ${shapeText(shape)}`;

export const hex = (value: number, digits = 2): string => value.toString(16).padStart(digits, "0");

export const hexBytes = (bytes: Uint8Array, separator = " "): string =>
  Array.from(bytes, (byte) => hex(byte)).join(separator);

/**
 * Spells out the characters that would hide or reorder the text around them, and cuts text that
 * would take the page long to lay out.
 */
export function visible(text: string, most = 2000): string {
  const shown = text.length > most ? `${text.slice(0, most)} …` : text;
  return escapeControls(shown, { keep: "\n\t" });
}

export function faultOf(error: unknown): Fault {
  const { message = String(error), code, offset } = Object(error) as Partial<Fault>;
  return { message, code, offset };
}
