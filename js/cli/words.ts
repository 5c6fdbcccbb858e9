// Numbers and shapes as people read them.
import type { PartialShape } from "../entry/index.js";

const UNITS = ["B", "kB", "MB", "GB", "TB", "PB"];

export function byteSize(bytes: number): string {
  let unit = 0;
  while (bytes >= 999.95 * 1000 ** unit && unit < UNITS.length - 1) unit++;
  return `${(bytes / 1000 ** unit).toFixed(unit === 0 ? 0 : 1)} ${UNITS[unit]}`;
}

export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

export function rounded(value: number): string {
  return String(Number.isSafeInteger(value) ? value : Number(value.toPrecision(6)));
}

export function shapeText(shape: PartialShape): string {
  return shape ? `[${shape.map((size) => size ?? "?").join(", ")}]` : "unknown rank";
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
