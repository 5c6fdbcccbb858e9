import type { FileSource } from "../io/sources.js";
import { inNaturalOrder } from "../io/tree.js";
import { SENT_ROWS } from "../generated/bindings/bridge/arguments.js";
import { callOnRows } from "../records/rows.js";
import { warnerOf } from "../base/warnings.js";
import { events, LOG_OPTIONS, type LogOptions, Logs } from "./logs.js";

export type Hparams = Record<string, number | string | boolean>;

export interface RunHparams {
  run: string;
  hparams: Hparams;
}

/** The hyperparameters of each run that has any. As in TensorBoard, a run's first set counts. */
export async function readHparams(source: FileSource, options?: LogOptions): Promise<RunHparams[]> {
  const runs = new Map<string, Hparams>();
  await new Logs(source, options, warnerOf(options, LOG_OPTIONS)).read((run, rows) => {
    const found = callOnRows(events, rows, (wasm, host) =>
      wasm.findHparams(SENT_ROWS.send(host, rows)),
    );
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
