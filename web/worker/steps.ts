// A logged scalar at each of its steps.
import type { Entry } from "tensorproto/files";
import type { Range } from "../display/geometry.js";
import type { TensorAddress } from "../display/types.js";
import type { Catalog } from "./catalog.js";
import { describeElement, isNumeric, numbersOf } from "./elements.js";
import { type Line, traceLine } from "./line.js";
import { catalogOf } from "./openings.js";
import { cancellation, Pace } from "./pace.js";
import { seriesOf } from "./series.js";

type Progress = (label: string, fraction: number) => void;

interface Steps {
  ids: number[];
  repeats: number;
  entries: Entry[];
  values: number[];
}

/** The series that was last read in each catalog. */
const latest = new WeakMap<Catalog, Steps>();

async function read(catalog: Catalog, id: number, progress?: Progress): Promise<Steps> {
  const [signal, pace] = [cancellation(), new Pace()];
  const { ids, repeats } = seriesOf(catalog, id);
  const entries = ids.map((member) => catalog.items[member]!.entry!);
  const values = [];
  for (const entry of entries) {
    const tensor = await entry.read();
    values.push(isNumeric(tensor) ? numbersOf(tensor)[0]! : NaN);
    if (!pace.isDue) continue;
    progress?.("Reading steps", values.length / entries.length);
    await pace.pause();
    signal.throwIfAborted();
  }
  const steps = { ids, repeats, entries, values };
  latest.set(catalog, steps);
  return steps;
}

async function stepsOf({ opening, id }: TensorAddress): Promise<Steps> {
  const catalog = await catalogOf(opening);
  const known = latest.get(catalog);
  return known?.ids.includes(id) ? known : read(catalog, id);
}

/** Reads them anew, and gives the id of each step's entry. */
export async function readSteps(target: TensorAddress, progress: Progress) {
  const { ids, repeats } = await read(await catalogOf(target.opening), target.id, progress);
  return { ids: Uint32Array.from(ids), repeats };
}

export async function traceSteps(target: TensorAddress, items: Range): Promise<Line> {
  const { entries, values } = await stepsOf(target);
  return traceLine(
    items,
    (item) => entries[item]!.step!,
    (item) => values[item]!,
  );
}

export async function stepAt(target: TensorAddress, item: number): Promise<string> {
  const { entries } = await stepsOf(target);
  return describeElement(await entries[item]!.read(), 0).text;
}
