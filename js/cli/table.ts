import { print } from "./terminal.js";

/** Columns are aligned this many rows at a time, so that a listing of any length streams. */
const PAGE = 1000;
/** One very long name does not push every other row aside. */
const MAX_COLUMN = 100;

/** Prints rows under their headings. The last column is left out while all its cells are empty. */
export async function printTable(
  headings: string[],
  rows: Iterable<string[]> | AsyncIterable<string[]>,
): Promise<void> {
  const widths = headings.map(() => 0);
  let page: string[][] = [];
  let isFirstPage = true;
  const printPage = async (): Promise<void> => {
    if (isFirstPage && page.length > 0) {
      page.unshift(page.some((cells) => cells.at(-1)) ? headings : headings.slice(0, -1));
      isFirstPage = false;
    }
    const lines = page;
    page = [];
    for (const cells of lines) {
      cells.forEach(({ length }, i) => {
        widths[i] = Math.max(widths[i] ?? 0, Math.min(length, MAX_COLUMN));
      });
    }
    for (const cells of lines) {
      const padded = cells.map((cell, i) => cell.padEnd(widths[i] ?? 0));
      await print(padded.join("  ").trimEnd());
    }
  };
  try {
    for await (const cells of rows) {
      if (page.push(cells) >= PAGE) await printPage();
    }
  } finally {
    await printPage();
  }
}
