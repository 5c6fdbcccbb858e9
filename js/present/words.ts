// Numbers, sizes and shapes as people read them. The command and the inspector both write them so.
import { escapeControls } from "../base/errors.js";
import type { DType, PartialShape } from "../base/types.js";

/** Such as "1,234,567". Starting Intl would take longer than most commands do. */
export const whole = (count: number): string => String(count).replace(/\B(?=(\d{3})+$)/g, ",");

export const plural = (count: number, one: string, many = `${one}s`): string =>
  `${whole(count)} ${count === 1 ? one : many}`;

/** A statistic or the label of an axis. NaN and infinity are spelled as `format` spells them. */
export function rounded(value: number, digits = 6): string {
  if (!Number.isFinite(value)) return Number.isNaN(value) ? "nan" : value > 0 ? "inf" : "-inf";
  if (Number.isInteger(value) && Math.abs(value) < 1e10) return String(value);
  const size = Math.abs(value);
  if (size >= 1e-3 && size < Math.max(1e7, 10 ** digits)) {
    return String(size < 10 ** digits ? Number(value.toPrecision(digits)) : Math.round(value));
  }
  return value.toExponential(digits - 1).replace(/\.?0*e/, "e");
}

/** A statistic of a tensor. An integer of an integer dtype, such as an id or a time, keeps all its digits. */
export const statistic = (value: number, dtype: DType | null): string =>
  dtype?.includes("int") && Number.isSafeInteger(value) ? String(value) : rounded(value);

const UNITS = ["B", "kB", "MB", "GB", "TB", "PB"];

export function byteSize(bytes: number): string {
  let unit = 0;
  while (bytes >= 999.95 * 1000 ** unit && unit < UNITS.length - 1) unit++;
  return `${(bytes / 1000 ** unit).toFixed(unit === 0 ? 0 : 1)} ${UNITS[unit]}`;
}

export function shapeText(shape: Readonly<PartialShape>): string {
  return shape ? `[${shape.map((size) => size ?? "?").join(", ")}]` : "unknown rank";
}

export const typeText = ({
  dtype,
  shape,
}: {
  dtype: unknown;
  shape: Readonly<PartialShape>;
}): string => `${String(dtype)} ${shapeText(shape)}`;

/** A name or a message, which must not pass for several lines or act on a terminal. */
export function oneLine(text: string): string {
  return escapeControls(text, { keep: "\n" }).replaceAll("\n", "\\n");
}

const LINE_WIDTH = 80;

/** Breaks a text between its words, with `indent` before each line. */
export function wrapped(text: string, indent: string): string {
  const lines = [""];
  for (const word of text.split(" ")) {
    const line = lines.pop() as string;
    if (line === "") lines.push(word);
    else if (indent.length + line.length + word.length < LINE_WIDTH) lines.push(`${line} ${word}`);
    else lines.push(line, word);
  }
  return lines.map((line) => indent + line).join("\n");
}

/** Such as "a, b and c". */
export function listed(items: readonly string[]): string {
  return [items.slice(0, -1).join(", "), items.at(-1)].filter(Boolean).join(" and ");
}
