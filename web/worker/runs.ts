// The runs of a log folder: their scalars, and which entries are their histograms and images.
import { readHparams, readScalars } from "tensorproto/events";
import { visible } from "../shared/words.js";
import type { Catalog } from "./catalog.js";
import { catalogOf } from "./openings.js";
import type { Origin } from "./origin.js";
import { urgently } from "./pace.js";

export interface Series {
  steps: Float64Array;
  wallTimes: Float64Array;
  values: Float64Array;
}

export interface Run {
  name: string;
  origins: Origin[];
  scalars: Map<string, Series>;
  hparams: Record<string, number | string | boolean>;
}

/** What one run logs under one tag. */
export interface Track {
  run: string;
  tag: string;
}

export type TrackKind = "histograms" | "images";

/** By the first file of each run. It is read again once its files have grown. */
const readings = new WeakMap<Origin, { size: number; read: Promise<Omit<Run, "name">> }>();

const byName = new Intl.Collator("en", { numeric: true });

/** As in TensorBoard, a run is a folder, named by its path from the folder that holds them all. */
function runFolders({ origins }: Catalog): Map<string, Origin[]> {
  const folderOf = ({ sources }: Origin): string[] => sources[0]!.name.split("/").slice(0, -1);
  const logs = origins.filter(({ isLog }) => isLog);
  // A new run in a live log must not rename the others, so only the top folder is left out.
  const hasOneTop = new Set(logs.map((origin) => folderOf(origin)[0])).size === 1;
  return Map.groupBy(
    logs,
    (origin) => visible(folderOf(origin).slice(Number(hasOneTop)).join("/")) || ".",
  );
}

async function readRun(origins: Origin[]): Promise<Omit<Run, "name">> {
  const sources = origins.flatMap((origin) => origin.sources);
  // The notices tell of damage, and the plots show what is whole.
  const options = { onDamage: () => undefined };
  const [series, [first]] = await Promise.all([
    readScalars(sources, options),
    readHparams(sources, options),
  ]);
  return {
    origins,
    scalars: new Map(series.map((one) => [one.tag, one])),
    hparams: first?.hparams ?? {},
  };
}

export async function runsOf(opening: number): Promise<Run[]> {
  const runs = [];
  for (const [name, origins] of runFolders(await catalogOf(opening))) {
    const size = origins.reduce((sum, { summary }) => sum + summary.size, 0);
    if (readings.get(origins[0]!)?.size !== size)
      readings.set(origins[0]!, { size, read: urgently(readRun(origins)) });
    runs.push({ name, ...(await readings.get(origins[0]!)!.read) });
  }
  return runs;
}

/** The last value of each scalar in a run and in the folders within it, such as `validation`. */
function resultsOf({ name }: Run, runs: Run[]): [string, number][] {
  return runs
    .filter((run) => name === "." || run.name === name || run.name.startsWith(`${name}/`))
    .flatMap((run) => {
      const within = name === "." ? run.name : run.name.slice(name.length + 1);
      const prefix = run.name === name ? "" : `${within}/`;
      return [...run.scalars].map(([tag, { values }]): [string, number] => [
        prefix + tag,
        values.at(-1)!,
      ]);
    });
}

export async function describeRuns(opening: number) {
  const runs = await runsOf(opening);
  const tags = new Set(runs.flatMap(({ scalars }) => [...scalars.keys()]));
  return {
    runs: runs.map(({ name }) => name),
    tags: [...tags].sort(byName.compare),
    trials: runs
      .filter(({ hparams }) => Object.keys(hparams).length > 0)
      .map((run) => ({
        run: run.name,
        hparams: new Map(Object.entries(run.hparams)),
        results: new Map(resultsOf(run, runs)),
      })),
  };
}

export async function tracksOf(opening: number): Promise<Record<TrackKind, Track[]>> {
  const folders = [...runFolders(await catalogOf(opening))];
  const tracks = (kind: TrackKind): Track[] =>
    folders
      .flatMap(([run, origins]) => {
        const tags = new Set(origins.flatMap(({ tracks }) => [...tracks[kind].keys()]));
        return [...tags].map((tag) => ({ run, tag }));
      })
      .sort((a, b) => byName.compare(a.tag, b.tag));
  return { histograms: tracks("histograms"), images: tracks("images") };
}

/** The entries of a track, by step. */
export async function stepsOfTrack(opening: number, kind: TrackKind, { run, tag }: Track) {
  const catalog = await catalogOf(opening);
  const ids = (runFolders(catalog).get(run) ?? []).flatMap(
    ({ tracks }) => tracks[kind].get(tag) ?? [],
  );
  return ids
    .map((id) => ({ id, step: catalog.items[id]!.entry!.step! }))
    .sort((a, b) => a.step - b.step);
}
