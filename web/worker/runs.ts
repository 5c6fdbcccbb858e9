// The runs of a log folder: their scalars, and which entries are their histograms, images and texts.
import { readScalars, type Series } from "tensorproto/events";
import type { Repeats } from "../display/types.js";
import {
  isEarlier,
  isWithin,
  readSessionStarts,
  resultOf,
  type SessionStart,
  trialsOf,
} from "../display/library.js";
import { visible } from "../display/words.js";
import type { Catalog } from "./catalog.js";
import { catalogOf } from "./openings.js";
import type { Origin } from "./origin.js";
import { urgently } from "./pace.js";
import { logsIn, pointsOf, standing } from "./series.js";

export interface Run {
  name: string;
  scalars: Map<string, Series>;
  starts: SessionStart[];
}

/** What one run logs under one tag. */
export interface Track {
  run: string;
  tag: string;
}

export type TrackKind = keyof Origin["tracks"];

type Readings = WeakMap<Origin, { version: string; read: Promise<Omit<Run, "name">> }>;

/** The readings by the first file of each run. A run is read again once its files have grown. */
const readings: Record<Repeats, Readings> = { replace: new WeakMap(), keep: new WeakMap() };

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
  const [series, starts] = await Promise.all([
    readScalars(sources, { ...options, repeats }),
    readSessionStarts(sources, options),
  ]);
  return { scalars: new Map(series.map((one) => [one.tag, one])), starts };
}

async function readOnce(origins: Origin[], repeats: Repeats): Promise<Omit<Run, "name">> {
  const [known, version] = [readings[repeats], origins.map(({ summary }) => summary.size).join()];
  if (known.get(origins[0]!)?.version !== version)
    known.set(origins[0]!, { version, read: urgently(readRun(origins, repeats)) });
  return known.get(origins[0]!)!.read;
}

export async function runsOf(
  opening: number,
  repeats: Repeats,
  isWanted: (run: string) => boolean = () => true,
): Promise<Run[]> {
  const runs = [];
  for (const [name, origins] of runFolders(await catalogOf(opening))) {
    if (isWanted(name)) runs.push({ name, ...(await readOnce(origins, repeats)) });
  }
  return runs;
}

/** Each trial has the last value of each scalar in its folder and in those within it, such as `validation`. */
async function describeTrials(opening: number, runs: Run[]) {
  const starts = runs.flatMap(({ name, starts }) => starts.map((one) => ({ ...one, run: name })));
  const described = [];
  for (const trial of trialsOf(starts)) {
    const { folder, hparams, times } = trial;
    const isOwn = (run: string): boolean => isWithin(run, folder);
    // A later training replaces the points of an earlier one, whose results are wanted here.
    const own =
      times.length > 1
        ? await runsOf(opening, "keep", isOwn)
        : runs.filter(({ name }) => isOwn(name));
    const results = new Map<string, number>();
    for (const { name, scalars } of own) {
      const inside = folder === "." ? name : name.slice(folder.length + 1);
      for (const [tag, series] of scalars) {
        const result = resultOf(trial, series);
        if (result !== undefined) results.set(name === folder ? tag : `${inside}/${tag}`, result);
      }
    }
    const values = new Map(Object.entries(hparams));
    described.push({ run: folder, isEarlier: isEarlier(trial), hparams: values, results });
  }
  return described;
}

export async function describeRuns(opening: number, repeats: Repeats) {
  const runs = await runsOf(opening, repeats);
  const tags = new Set(runs.flatMap(({ scalars }) => [...scalars.keys()]));
  return {
    runs: runs.map(({ name }) => name),
    tags: [...tags].sort(byName.compare),
    trials: await describeTrials(opening, runs),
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
  return { histograms: tracks("histograms"), images: tracks("images"), texts: tracks("texts") };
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
