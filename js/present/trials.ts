// Which results of a log belong to which hyperparameters.
import { groupBy } from "../base/collections.js";
import type { Hparams, SessionStart } from "../events/hparams.js";
import type { Series } from "../events/scalars.js";
import { inNaturalOrder } from "../io/tree.js";

/** One training with one set of hyperparameters. */
export interface Trial {
  /** The folder that holds the trial's runs. */
  folder: string;
  hparams: Hparams;
  /** Its place among the trainings of its folder, from 0. */
  index: number;
  /** The time at which each training of its folder logged its hyperparameters. */
  times: number[];
}

/** Keras and Estimator write one training into folders with these names, which lie side by side. */
const PHASE = /(?:^|\/)(?:train|training|val|validation|eval|test|hparams)$/;

export const isWithin = (run: string, folder: string): boolean =>
  folder === "." || run === folder || run.startsWith(`${folder}/`);

/** The folder has been trained in again since this trial. */
export const isEarlier = ({ index, times }: Trial): boolean => index < times.length - 1;

const textOf = ({ hparams }: SessionStart): string => JSON.stringify(hparams);

/** A training that is resumed logs the same hyperparameters again, and stays one trial. */
const trainingsOf = (starts: SessionStart[]): SessionStart[] =>
  starts
    .toSorted((a, b) => a.wallTime - b.wallTime)
    .filter((start, at, all) => at === 0 || textOf(start) !== textOf(all[at - 1] as SessionStart));

/** The hyperparameters in `train/` are those of `validation/` too, unless that has others. */
function startsByFolder(starts: SessionStart[]): Map<string, SessionStart[]> {
  const folders = new Map<string, SessionStart[]>();
  for (const [parent, all] of groupBy(starts, ({ run }) => run.replace(PHASE, "") || ".")) {
    const runs = groupBy(all, ({ run }) => run);
    const histories = [...runs.values()].map((own) => trainingsOf(own).map(textOf).join());
    if (new Set(histories).size > 1) for (const [run, own] of runs) folders.set(run, own);
    else folders.set(parent, [...runs.values()][0] as SessionStart[]);
  }
  return folders;
}

/** The trials by their folders, and within a folder from the first to the latest. */
export function trialsOf(starts: SessionStart[]): Trial[] {
  const folders = startsByFolder(starts);
  return inNaturalOrder([...folders.keys()]).flatMap((folder) => {
    const trainings = trainingsOf(folders.get(folder) as SessionStart[]);
    const times = trainings.map(({ wallTime }) => wallTime);
    return trainings.map(({ hparams }, index) => ({ folder, hparams, index, times }));
  });
}

/** The last value that a scalar got during a trial. The series must still have its replaced points. */
export function resultOf(
  { index, times }: Trial,
  { wallTimes, values }: Series,
): number | undefined {
  const [first, latest] = [times[0] as number, times.at(-1) as number];
  // Some programs log the hyperparameters when a training ends, and not when it starts.
  const endsTraining = (wallTimes[0] as number) < first && (wallTimes.at(-1) as number) <= latest;
  const bounds = [-Infinity, ...(endsTraining ? times.slice(0, -1) : times.slice(1)), Infinity];
  const [from, to] = bounds.slice(index) as [number, number];
  return values[wallTimes.findLastIndex((time) => time >= from && time < to)];
}
