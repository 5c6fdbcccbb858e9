// Everything that touches a file or a tensor happens here, off the page's thread. Each request
// names its input or its tensor, so a late one cannot be answered about another.
import { expose } from "comlink";
import { compare, locate, type Tolerance } from "tensorproto";
import type { Scale } from "../display/colours.js";
import type { Plane, Range, Selection } from "../display/geometry.js";
import type { ImageLayout } from "../display/layouts.js";
import type { Label, Layer, Special, TensorAddress } from "../display/types.js";
import { cellsOf, describeElement, findSpecial, isNumeric } from "./elements.js";
import { exportPart } from "./export.js";
import { summariseFeatures } from "./feature-summaries.js";
import { follow } from "./follow.js";
import { drawHeatmap } from "./heatmap.js";
import { layerOf, loadedOf, retainTensors, storedOf } from "./held.js";
import { drawTiles, picturesOf } from "./images.js";
import { findLabel } from "./labels.js";
import { traceLine } from "./line.js";
import { catalogOf, checkModel, open, retainOpenings, stopListing } from "./openings.js";
import { cancel } from "./pace.js";
import { peersOf } from "./peers.js";
import { countRecords, dataSetsOf, findFeature, recordRows, schemaOf } from "./record-rows.js";
import { curvesOf, loggedImages, loggedText, ridgesOf, scalarCsv } from "./run-plots.js";
import { describeRuns, stepsOfTrack, tracksOf } from "./runs.js";
import { matcherOf } from "../display/search.js";
import { readSlice } from "./slice-text.js";
import { readSteps, stepAt, traceSteps } from "./steps.js";
import { describeSubject } from "./subject.js";
import { tfjsArchive } from "./tfjs-model.js";
import { treeItems } from "./tree.js";
import { rankWeight, surveyWeights, weightRows } from "./weight-rows.js";

const tensorOf = async (target: TensorAddress) => (await loadedOf(target)).tensor;

const lists = {
  open,
  checkModel,
  follow,
  stopListing,
  cancel,
  /** An answer shows that the worker is not stuck. */
  ping: (): void => undefined,
  /** Lets go of every earlier input and every other tensor. */
  retain(opening: number, targets: TensorAddress[]): void {
    retainOpenings(opening, targets);
    retainTensors(targets);
  },
  async rows(opening: number, query: string, { start, end }: Range) {
    const catalog = await catalogOf(opening);
    const ids = catalog.matches(query).slice(start, end);
    return { start, rows: ids.map((id) => catalog.row(id)) };
  },
  /** How many rows match, and which of them an entry is. */
  async rank(opening: number, query: string, id: number | null) {
    const ids = (await catalogOf(opening)).matches(query);
    return { query, total: ids.length, rank: id === null ? -1 : ids.indexOf(id) };
  },
  /** The first row that matches, for which it waits while the listing goes on. */
  async firstMatch(opening: number, query: string) {
    const [catalog, isMatch] = [await catalogOf(opening), matcherOf(query)];
    return catalog.find(({ entry }, id) => isMatch(entry, () => catalog.row(id)));
  },
  findLabel: async (opening: number, label: Label) => findLabel(await catalogOf(opening), label),
  peers: async ({ opening, id }: TensorAddress, shape: number[]) =>
    peersOf(await catalogOf(opening), id, shape),
};

const tensors = {
  load: describeSubject,
  readSlice,
  cells: async (target: TensorAddress, plane: Plane, asHex: boolean) =>
    cellsOf(await loadedOf(target), plane, asHex),
  element: async (layer: Layer, position: number) =>
    describeElement((await layerOf(layer)).tensor, position),
  find: async (target: TensorAddress, kind: Special, from: number) =>
    findSpecial((await loadedOf(target)).numbers, kind, from),
  heatmap: async (
    layer: Layer,
    plane: Plane,
    room: Record<"width" | "height", number>,
    scale: Scale,
  ) => drawHeatmap((await layerOf(layer)).numbers, plane, room, scale),
  async line(target: TensorAddress, offset: number, stride: number, items: Range) {
    const { numbers } = await loadedOf(target);
    return traceLine(items, Number, (item) => numbers[offset + item * stride]!);
  },
  readSteps,
  traceSteps,
  stepAt,
  async tiles(target: TensorAddress, layout: ImageLayout, page: Range, levels: [number, number]) {
    const { numbers, tensor } = await loadedOf(target);
    return drawTiles(numbers, tensor.shape, layout, page, levels);
  },
  pictures: async (target: TensorAddress, page: Range) =>
    picturesOf((await tensorOf(target)).data as Uint8Array[], page),
  tree: async (target: TensorAddress, path: number[], page: Range) =>
    treeItems(await tensorOf(target), path, page),

  async explain(target: TensorAddress) {
    const stored = await storedOf(target);
    if (!stored) return null;
    const { size, spans, legend, notes, fault } = stored;
    return { size, spans, legend, notes, fault };
  },
  bytes: async (target: TensorAddress, { start, end }: Range) =>
    (await storedOf(target))!.read(start, end - start),
  async locate(target: TensorAddress, sought: { index: number } | { offset: number }) {
    const proto = (await storedOf(target))?.proto;
    return proto ? locate(proto, sought) : null;
  },

  async compare(target: TensorAddress, reference: TensorAddress, tolerance: Tolerance) {
    const [a, b] = await Promise.all([tensorOf(target), tensorOf(reference)]);
    const comparison = compare(a, b, tolerance);
    const stats = isNumeric(a) ? (await layerOf({ target, minus: reference })).stats : null;
    return { ...comparison, stats };
  },
  export: async (target: TensorAddress, format: string, part: Selection | null) =>
    exportPart(await tensorOf(target), format, part),
};

const weights = { surveyWeights, rankWeight, weightRows, tfjsArchive };
const records = { countRecords, schemaOf, dataSetsOf, summariseFeatures, recordRows, findFeature };
const runs = {
  describeRuns,
  tracksOf,
  stepsOfTrack,
  curvesOf,
  scalarCsv,
  ridgesOf,
  loggedImages,
  loggedText,
};

const engine = { ...lists, ...tensors, ...weights, ...records, ...runs };

export type Engine = typeof engine;

expose(engine);
