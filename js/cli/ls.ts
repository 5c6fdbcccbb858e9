import type { Entry } from "../files/index.js";
import type { Options } from "./arguments.js";
import { byteCount, elementCount, entryJson, placesOf } from "./entries.js";
import type { Input } from "./input.js";
import { printDocument } from "./json.js";
import { overviewJson, overviewLines } from "./overview.js";
import { oneLine, print } from "./terminal.js";
import { byteSize, plural, shapeText } from "./words.js";

const HEADING = ["NAME", "DTYPE", "SHAPE", "SIZE", "WHERE"];
/** Columns are aligned this many rows at a time, so that a listing of any length streams. */
const PAGE = 1000;
/** One very long name does not push every other row aside. */
const MAX_COLUMN = 100;

function row(entry: Entry): string[] {
  const { name, source, dtype, shape, error } = entry;
  const bytes = byteCount(entry);
  const size = bytes === null ? plural(elementCount(entry), dtype ?? "value") : byteSize(bytes);
  const where = [source, ...placesOf(entry)].join(", ");
  return [oneLine(name) || "-", dtype ?? "?", shapeText(shape), error ? "unreadable" : size, where];
}

async function printTable(entries: AsyncIterable<Entry>): Promise<void> {
  const widths = HEADING.map(() => 0);
  const rows: string[][] = [];
  const printPage = async (): Promise<void> => {
    for (const cells of rows) {
      cells.forEach(
        ({ length }, i) => (widths[i] = Math.max(widths[i] ?? 0, Math.min(length, MAX_COLUMN))),
      );
    }
    for (const cells of rows.splice(0)) {
      await print(
        cells
          .map((cell, i) => cell.padEnd(widths[i] ?? 0))
          .join("  ")
          .trimEnd(),
      );
    }
  };
  let isFirst = true;
  try {
    for await (const entry of entries) {
      if (isFirst) rows.push(HEADING);
      isFirst = false;
      if (rows.push(row(entry)) >= PAGE) await printPage();
    }
  } finally {
    await printPage();
  }
}

export async function ls(input: Input, options: Options): Promise<void> {
  const { file } = input;
  const totals = { tensors: 0, values: 0 };
  async function* listed<Item>(convert: (entry: Entry) => Item): AsyncGenerator<Item> {
    for await (const entry of input.entries()) {
      if (entry.error) await input.report(entry, entry.error);
      totals.tensors++;
      totals.values += elementCount(entry);
      yield convert(entry);
    }
  }
  if (options.json) return printDocument(overviewJson(file), listed(entryJson));

  await printTable(listed((entry) => entry));
  const overview = overviewLines(file);
  if (totals.tensors > 0) await print("");
  if (overview.length > 0) await print(`${overview.join("\n")}\n`);
  const traits = [file.syntax === "binary" ? null : file.syntax, file.compression];
  const kind = [file.format, ...traits].filter(Boolean).join(", ");
  await print(`${kind}: ${plural(totals.tensors, "tensor")}, ${plural(totals.values, "value")}`);
}
