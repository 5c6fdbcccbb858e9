// Numbers and names as the page writes them, besides the forms that it shares with the command.
import { escapeControls, rounded } from "./library.js";
import type { Fault, Summary } from "./types.js";

export { byteSize, listed, plural, rounded, shapeText, typeText, whole } from "./library.js";

/** A number on the scale of some values, with the digits that it takes to tell them apart. */
export function figure(
  value: number,
  { min, max, base, isInteger }: Pick<Summary, "min" | "max" | "base" | "isInteger">,
  digits = 6,
): string {
  if (base !== 0n) return String(base + BigInt(Math.round(value)));
  if (isInteger && Number.isSafeInteger(value)) return String(value);
  const sharedDigits = min < max ? Math.floor(Math.log10(Math.max(-min, max) / (max - min))) : 0;
  return rounded(value, Math.min(17, digits + Math.max(0, sharedDigits)));
}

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
