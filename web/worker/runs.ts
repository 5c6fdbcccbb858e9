// The runs of a log folder: their scalars, and which entries are their histograms and images.
import { readHparams, readScalars, type Series } from "tensorproto/events";
import type { Repeats } from "../display/types.js";
import { isWithin } from "../display/run-tree.js";
import { visible } from "../display/words.js";
import type { Catalog } from "./catalog.js";
import { catalogOf } from "./openings.js";
import type { Origin } from "./origin.js";
import { urgently } from "./pace.js";
import { logsIn, pointsOf, standing } from "./series.js";

export interface Run {
  name: string;
  scalars: Map<string, Series>;
  hparams: Record<string, number | string | boolean>;
}

/** What one run logs under one tag. */
export interface Track {
  run: string;
  tag: string;
}

export type TrackKind = "histograms" | "images";

/** By the first file of each run. It is read again once its files have grown, or for other `repeats`. */
const readings = new WeakMap<Origin, { version: string; read: Promise<Omit<Run, "name">> }>();

const byName = new Intl.Collator("en", { numeric: true });

/** As in TensorBoard, a run is a folder, named by its path from the folder that holds them all. */
function runFolders(catalog: Catalog): Map<string, Origin[]> {
  const folders = new Set(catalog.origins.filter(({ isLog }) => isLog).map(({ folder }) => folder));
  // A new run in a live log must not rename the others, so only the top folder is left out.
  const hasOneTop = new Set([...folders].map((folder) => folder.split("/")[0])).size === 1;
  const runName = (folder: string): string =>
    visible(folder.split("/").slice(Number(hasOneTop)).join("/")) || ".";
  const logs = Map.groupBy(catalog.origins, ({ folder }) => folder);
  return new Map(
    [...folders].map((folder) => [runName(folder), logsIn(logs.get(folder)!, folder)]),
  );
}

async function readRun(origins: Origin[], repeats: Repeats): Promise<Omit<Run, "name">> {
  const sources = origins.flatMap((origin) => origin.sources);
  // The notices tell of damage, and the plots show what is whole.
  const options = { onDamage: () => undefined, onWarning: origins[0]!.warn };
  const [series, [first]] = await Promise.all([
    readScalars(sources, { ...options, repeats }),
    readHparams(sources, options),
  ]);
  return { scalars: new Map(series.map((one) => [one.tag, one])), hparams: first?.hparams ?? {} };
}

export async function runsOf(opening: number, repeats: Repeats): Promise<Run[]> {
  const runs = [];
  for (const [name, origins] of runFolders(await catalogOf(opening))) {
    const version = [repeats, ...origins.map(({ summary }) => summary.size)].join();
    if (readings.get(origins[0]!)?.version !== version)
      readings.set(origins[0]!, { version, read: urgently(readRun(origins, repeats)) });
    runs.push({ name, ...(await readings.get(origins[0]!)!.read) });
  }
  return runs;
}

/** The last value of each scalar in a run and in the folders within it, such as `validation`. */
function resultsOf({ name }: Run, runs: Run[]): [string, number][] {
  return runs
    .filter((run) => name === "." || isWithin(run.name, name))
    .flatMap((run) => {
      const within = name === "." ? run.name : run.name.slice(name.length + 1);
      const prefix = run.name === name ? "" : `${within}/`;
      return [...run.scalars].map(([tag, { values }]): [string, number] => [
        prefix + tag,
        values.at(-1)!,
      ]);
    });
}

export async function describeRuns(opening: number, repeats: Repeats) {
  const runs = await runsOf(opening, repeats);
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

/** The entries of a track by step, and how many others were replaced. */
export async function stepsOfTrack(
  opening: number,
  kind: TrackKind,
  track: Track,
  repeats: Repeats,
) {
  const catalog = await catalogOf(opening);
  const origins = runFolders(catalog).get(track.run) ?? [];
  const all = pointsOf(
    catalog,
    origins.flatMap(({ tracks }) => tracks[kind].get(track.tag) ?? []),
  );
  const points = repeats === "keep" ? all.sort((a, b) => a.step - b.step) : standing(all);
  return { points, replaced: all.length - points.length };
}
