// A log's scalars as CSV, as the command prints them and the inspector saves them.
import type { Series } from "../events/scalars.js";
import { textCell } from "../files/csv.js";

export const SCALAR_CSV_HEADER = "run,tag,step,wall_time,value";
const ROWS_AT_ONCE = 1000;

const cellOf = (name: string): string => (/^[\w./][\w./-]*$/.test(name) ? name : textCell(name));

/** The rows of a series, some lines at a time, without the last line's end. */
export function* scalarCsvRows({ run, tag, steps, wallTimes, values }: Series): Generator<string> {
  const names = `${cellOf(run)},${cellOf(tag)}`;
  for (let first = 0; first < steps.length; first += ROWS_AT_ONCE) {
    const rows = Array.from(
      steps.subarray(first, first + ROWS_AT_ONCE),
      (step, i) => `${names},${step},${wallTimes[first + i]},${values[first + i]}`,
    );
    yield rows.join("\n");
  }
}

/** A whole file, in pieces. */
export function* csvOfSeries(all: Series[]): Generator<string> {
  yield `${SCALAR_CSV_HEADER}\n`;
  for (const series of all) for (const rows of scalarCsvRows(series)) yield `${rows}\n`;
}
