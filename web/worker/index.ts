// Everything that touches a file or a tensor happens here, off the page's thread.
import { expose } from "comlink";
import { compare, difference, locate, type Tolerance } from "tensorproto";
import type { Entry } from "tensorproto/files";
import type { Scale } from "../shared/colours.js";
import { type Plane, product, type Range, type Selection } from "../shared/geometry.js";
import type { ImageLayout } from "../shared/layouts.js";
import type {
  ExportFormat,
  Input,
  Layer,
  Listing,
  Special,
  Subject,
  Target,
} from "../shared/types.js";
import { faultOf, typeText } from "../shared/words.js";
import { Catalog } from "./catalog.js";
import { cellsOf, cellWidthOf, describeElement, findSpecial, isNumeric } from "./elements.js";
import { entryFacts } from "./entries.js";
import { exportTensor } from "./export.js";
import { groupSources } from "./groups.js";
import { drawHeatmap } from "./heatmap.js";
import { drawTiles, picturesOf, pictureType } from "./images.js";
import { traceLine } from "./line.js";
import { Loaded } from "./loaded.js";
import { Pace } from "./pace.js";
import { readSlice } from "./slice-text.js";
import { sourcesOf } from "./sources.js";
import { type Stored, storedBytes } from "./stored.js";
import { nestedTensor, treeItems } from "./tree.js";

type Progress = (label: string, fraction: number) => void;

interface Shown {
  target: Target;
  loaded: Loaded | null;
  stored?: Promise<Stored | null>;
  steps?: { series: Entry[]; values: number[] };
}

const MAX_PEERS = 200;

let catalog = new Catalog();
/** Ends every use of the open files. */
let closing = new AbortController();
/** Ends the work in hand. */
let cancelling = new AbortController();
let shown: Shown | null = null;
let [opens, loads] = [0, 0];
let reference: Loaded | null = null;
let differences: Loaded | null = null;

function present<T>(value: T | null | undefined): T {
  if (value === null || value === undefined) throw new Error("The tensor is no longer loaded.");
  return value;
}

const current = (): Loaded => present(shown?.loaded);
const layerOf = (layer: Layer): Loaded => (layer === "values" ? current() : present(differences));

function stored(): Promise<Stored | null> {
  const { target, loaded } = present(shown);
  const item = present(catalog.items[target.id]);
  return (shown!.stored ??= storedBytes(item, loaded?.tensor ?? null, target.path !== undefined));
}

function close(): void {
  opens++;
  closing.abort();
  [catalog, shown, differences] = [new Catalog(), null, null];
}

/** What was open stays so if the input cannot be fetched or parsed. */
async function open(input: Input, report: (listing: Listing) => void): Promise<void> {
  const [turn, next] = [++opens, new AbortController()];
  const stop = AbortSignal.any([next.signal, cancelling.signal]);
  const groups = await groupSources(await sourcesOf(input, next.signal));
  if (groups.length === 0) throw new Error("There are no files to open.");
  if (turn !== opens || stop.aborted) return;
  close();
  closing = next;
  await catalog.list(groups, { stop, close: next.signal }, report);
}

/** `null` if it was cancelled, or overtaken by a later call. */
async function load(target: Target, progress: Progress): Promise<Subject | null> {
  const [turn, { signal }, from] = [++loads, cancelling, catalog];
  const isStale = (): boolean => turn !== loads || signal.aborted || from !== catalog;
  const item = present(catalog.items[target.id]);
  const { origin, entry, fault } = item;
  const subject: Subject = {
    target,
    title: catalog.row(target.id).title,
    facts: [
      ["File", origin.summary.name],
      ...origin.summary.facts,
      ...(entry ? entryFacts(entry) : []),
    ],
    slices: entry?.slices ?? [],
    contents: null,
    fault: fault ?? null,
  };
  let loaded = null;
  try {
    if (entry) {
      progress("Reading", 0.1);
      let tensor = await entry.read();
      if (isStale()) return null;
      if (target.path) {
        const nested = nestedTensor(tensor, target.path);
        tensor = nested.tensor;
        subject.title += nested.trail;
      }
      progress("Summarising", 0.6);
      loaded = new Loaded(tensor);
      const { dtype, shape, warnings = [] } = tensor;
      const { stats } = loaded;
      subject.contents = {
        dtype,
        shape,
        count: product(shape),
        stats,
        warnings,
        cellWidth: cellWidthOf(tensor, stats),
        hasPictures: tensor.dtype === "string" && tensor.data.some(pictureType),
        hasSteps: catalog.hasSteps(target.id),
      };
    }
  } catch (error) {
    subject.fault = faultOf(error);
  }
  const next: Shown = { target, loaded };
  if (subject.fault) {
    // The message's offset must be one of the bytes that are shown with it.
    next.stored = storedBytes(item, null, false).catch(() => null);
    subject.fault = (await next.stored)?.fault ?? subject.fault;
  }
  if (isStale()) return null;
  [shown, differences] = [next, null];
  return subject;
}

/** Gives how many steps there are, and which of them is on show. */
async function readSteps(progress: Progress): Promise<{ count: number; own: number }> {
  const [owner, { signal }, pace] = [present(shown), cancelling, new Pace()];
  const series = catalog.series(owner.target.id);
  const values = [];
  for (const entry of series) {
    values.push(new Loaded(await entry.read()).numbers[0]!);
    if (!pace.isDue) continue;
    progress("Reading steps", values.length / series.length);
    await pace.pause();
    signal.throwIfAborted();
  }
  owner.steps = { series, values };
  return { count: series.length, own: series.indexOf(catalog.items[owner.target.id]!.entry!) };
}

/** Takes an entry, or else the tensor on show, as what others are compared with. */
async function setReference(id: number | null): Promise<string> {
  reference = id === null ? current() : new Loaded(await present(catalog.items[id]?.entry).read());
  differences = null;
  return typeText(reference.tensor);
}

function compareWithReference(tolerance: Tolerance) {
  const [a, b] = [current().tensor, present(reference).tensor];
  const comparison = compare(a, b, tolerance);
  differences ??= isNumeric(a) ? new Loaded(difference(a, b)) : null;
  return { ...comparison, stats: differences?.stats ?? null };
}

const engine = {
  open,
  close,
  load,
  cancel(): void {
    cancelling.abort();
    cancelling = new AbortController();
  },
  search(query: string, { start, end }: Range) {
    const ids = catalog.matches(query).slice(start, end);
    return { start, rows: ids.map((id) => catalog.row(id)) };
  },
  /** How many rows match, and which of them an entry is. */
  rank(query: string, id: number | null) {
    const ids = catalog.matches(query);
    return { query, total: ids.length, rank: id === null ? -1 : ids.indexOf(id) };
  },

  cells: (plane: Plane, asHex: boolean) => cellsOf(current().tensor, plane, asHex),
  element: (layer: Layer, position: number) => describeElement(layerOf(layer).tensor, position),
  find: (kind: Special, from: number) => findSpecial(current().numbers, kind, from),
  readSlice: (text: string) => readSlice(text, current().tensor.shape),

  heatmap: (layer: Layer, plane: Plane, room: { width: number; height: number }, scale: Scale) =>
    drawHeatmap(layerOf(layer).numbers, plane, room, scale),
  line(offset: number, stride: number, items: Range) {
    const { numbers } = current();
    return traceLine(items, Number, (item) => numbers[offset + item * stride]!);
  },
  readSteps,
  steps(items: Range) {
    const { series, values } = present(shown?.steps);
    return traceLine(
      items,
      (item) => series[item]!.step!,
      (item) => values[item]!,
    );
  },
  stepText: async (item: number) =>
    describeElement(await present(shown?.steps).series[item]!.read(), 0).text,
  tiles: (layout: ImageLayout, page: Range, levels: [number, number]) =>
    drawTiles(current().numbers, current().tensor.shape, layout, page, levels),
  pictures: (page: Range) => picturesOf(current().tensor.data as Uint8Array[], page),
  tree: (path: number[], page: Range) => treeItems(current().tensor, path, page),

  async explain() {
    const bytes = await stored();
    if (!bytes) return null;
    const { size, spans, legend, notes, fault } = bytes;
    return { size, spans, legend, notes, fault };
  },
  bytes: async ({ start, end }: Range) => present(await stored()).read(start, end - start),
  async locate(target: { index: number } | { offset: number }) {
    const proto = (await stored())?.proto;
    return proto && shown?.loaded ? locate(proto, target) : null;
  },

  peers: () => catalog.peers(present(shown).target.id, current().tensor.shape, MAX_PEERS),
  setReference,
  dropReference: (): void => void (reference = differences = null),
  compare: compareWithReference,
  referenceElement: (position: number) => describeElement(present(reference).tensor, position),

  export: (format: ExportFormat, part: Selection | null) =>
    exportTensor(current().tensor, format, part),
};

export type Engine = typeof engine;

expose(engine);
