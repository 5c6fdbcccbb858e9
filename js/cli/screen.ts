// Lays a synopsis or a tensor out so that it fits one screen.
import type { Section, Synopsis } from "../present/synopsis/types.js";
import { oneLine, plural } from "../present/words.js";
import { format, type Tensor } from "../entry/index.js";

const SCREEN_LINES = 50;
/** The width for output that goes to no terminal. */
const USUAL_WIDTH = 100;
const GAP = "  ";
const NARROWEST_COLUMN = 8;
const NARROWEST_EXAMPLE = 14;
const MAX_FACTS = 8;

const screenWidth = (): number => process.stdout.columns || USUAL_WIDTH;

const cutAtEnd = (text: string, width: number): string =>
  text.length <= width ? text : `${text.slice(0, width - 1).toWellFormed()}…`;

/** A path keeps both its ends, since names that are alike differ in their last parts. */
function cut(text: string, width: number): string {
  if (text.length <= width || !/^[^\s"]*\/\S*$/.test(text)) return cutAtEnd(text, width);
  const start = Math.floor(width / 4);
  return `${text.slice(0, start)}…${text.slice(start + 1 - width)}`.toWellFormed();
}

const sum = (numbers: number[]): number => numbers.reduce((a, b) => a + b, 0);

/** Lowers the largest of some sizes, but not below `least`, until together they fit `room`. */
function fitted(sizes: number[], room: number, least: number): number[] {
  const cappedAt = (cap: number): number[] => sizes.map((size) => Math.min(size, cap));
  let cap = Math.max(room, least);
  while (cap > least && sum(cappedAt(cap)) > room) cap--;
  return cappedAt(cap);
}

function tableLines({ headings, rows, examples = 0 }: Section, width: number): string[] {
  // A column that is empty in every row is left out.
  const columns = [...(rows[0] ?? []).keys()].filter((column) => rows.some((row) => row[column]));
  const table = [headings, ...rows].map((row) =>
    columns.map((column) => oneLine(row[column] ?? "")),
  );
  const needed = columns.map((_, column) => Math.max(...table.map((row) => row[column]!.length)));
  const room = width - GAP.length * (columns.length - 1);
  const ofExamples = needed.splice(needed.length - examples);
  const reserved = sum(ofExamples.map((size) => Math.min(size, NARROWEST_EXAMPLE)));
  const widths = fitted(needed, room - reserved, NARROWEST_COLUMN);
  widths.push(...fitted(ofExamples, room - sum(widths), NARROWEST_COLUMN));
  return table.map((row) =>
    row
      .map((cell, column) => cut(cell, widths[column]!).padEnd(widths[column]!))
      .join(GAP)
      .trimEnd(),
  );
}

/** Besides its rows, a section takes an empty line, its headings, and the count of the rows left out. */
const SECTION_LINES = 3;

/** `ending` has the last lines, which are never cut. */
export function screenOf({ title, facts, sections }: Synopsis, ending: string[]): string[] {
  const width = screenWidth();
  const opening = [title, ...facts.slice(0, MAX_FACTS)].map((line) =>
    cutAtEnd(oneLine(line), width),
  );
  const filled = sections.filter(({ rows }) => rows.length > 0);
  const room = SCREEN_LINES - opening.length - 1 - ending.length - SECTION_LINES * filled.length;
  const counts = fitted(
    filled.map(({ rows }) => rows.length),
    room,
    1,
  );
  const tables = filled.flatMap((section, index) => {
    const rows = section.rows.slice(0, counts[index]);
    const left = (section.total ?? section.rows.length) - rows.length;
    const more = left > 0 ? [`and ${plural(left, `more ${section.noun}`)}`] : [];
    return ["", ...tableLines({ ...section, rows }, width), ...more];
  });
  return [...opening, ...tables, "", ...ending];
}

/** `format` prints a tensor of up to this many elements whole. */
const MAX_WHOLE = 1000;
/** Under the values come their statistics, a note of any padding, and the next command. */
const TENSOR_LINES = SCREEN_LINES - 6;

/** A tensor's values: all of them if they fit, and otherwise as many at its edges as do. */
export function tensorOnScreen(tensor: Tensor): { text: string; isWhole: boolean } {
  const lineWidth = process.stdout.columns || undefined;
  const width = screenWidth();
  const heightOf = (lines: string[]): number =>
    sum(lines.map(({ length }) => Math.ceil(length / width) || 1));
  const text = format(tensor, { lineWidth, threshold: MAX_WHOLE });
  if (heightOf(text.split("\n")) <= TENSOR_LINES)
    return { text, isWhole: tensor.shape.reduce((count, size) => count * size, 1) <= MAX_WHOLE };
  let lines: string[] = [];
  for (const edgeItems of [3, 2, 1]) {
    lines = format(tensor, { lineWidth, threshold: 0, edgeItems }).split("\n");
    if (lines.length <= TENSOR_LINES) break;
  }
  if (lines.length > TENSOR_LINES) lines = [...lines.slice(0, TENSOR_LINES - 1), "…"];
  return { text: lines.map((line) => cutAtEnd(line, width)).join("\n"), isWhole: false };
}
