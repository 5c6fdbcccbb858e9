import type { FileSource } from "../io/sources.js";
import { inNaturalOrder } from "../io/tree.js";
import { callOnRows } from "../records/rows.js";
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
    const found = callOnRows(events, rows, (wasm) => wasm.findHparams(rows));
    // Writers put a map's entries in any order.
    const sorted = found?.sort((a, b) => (a.name < b.name ? -1 : 1));
    if (sorted) runs.set(run, Object.fromEntries(sorted.map(({ name, value }) => [name, value])));
    return found !== null;
  });
  return inNaturalOrder([...runs.keys()]).map((run) => ({
    run,
    hparams: runs.get(run) as Hparams,
  }));
}
