import type { FileSource } from "../io/sources.js";
import { inNaturalOrder } from "../io/tree.js";
import { callOnRows, type Rows } from "../records/rows.js";
import { warnerOf } from "../base/warnings.js";
import { events, LOG_OPTIONS, type LogOptions, Logs } from "./logs.js";

/** The hyperparameters of one run, by their names. */
export type Hparams = Record<string, number | string | boolean>;

/** What `readHparams` gives for one run. */
export interface RunHparams {
  /** The folder of the run's files, relative to the source; `"."` for the source itself. */
  run: string;
  /** The values that the run logged. */
  hparams: Hparams;
}

/** One set of hyperparameters. A folder that was trained in twice has two. */
export interface SessionStart extends RunHparams {
  wallTime: number;
}

function startsIn(run: string, rows: Rows): SessionStart[] {
  const starts = callOnRows(events, rows, (wasm) => wasm.findSessionStarts(rows));
  return starts.map(({ wallTime, values }) => {
    // Writers put a map's entries in any order.
    values.sort((a, b) => (a.name < b.name ? -1 : 1));
    const hparams = Object.fromEntries(values.map(({ name, value }) => [name, value]));
    return { run, wallTime, hparams };
  });
}

/** Every set of hyperparameters in a log, in the order of its files. */
export async function readSessionStarts(
  source: FileSource,
  options?: LogOptions,
): Promise<SessionStart[]> {
  const starts: SessionStart[] = [];
  await new Logs(source, options, warnerOf(options, LOG_OPTIONS)).read((run, rows) => {
    for (const start of startsIn(run, rows)) starts.push(start);
  });
  return starts;
}

/**
 * The hyperparameters of each run that has any. If a run logged several sets, the first one counts,
 * as in TensorBoard.
 *
 * @example
 * ```js
 * for (const { run, hparams } of await readHparams("logs")) console.log(run, hparams);
 * ```
 */
export async function readHparams(source: FileSource, options?: LogOptions): Promise<RunHparams[]> {
  const runs = new Map<string, Hparams>();
  await new Logs(source, options, warnerOf(options, LOG_OPTIONS)).read((run, rows) => {
    const [first] = startsIn(run, rows);
    if (first) runs.set(run, first.hparams);
    return first !== undefined;
  });
  return inNaturalOrder([...runs.keys()]).map((run) => ({
    run,
    hparams: runs.get(run) as Hparams,
  }));
}
