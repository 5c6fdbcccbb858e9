// A data set as a table, with a row for each record and a column for each feature.
import { decode, formatElements, inspect, type Tensor } from "tensorproto";
import { decodeSequenceExample, inferFeatures } from "tensorproto/examples";
import { product, type Range, sequence } from "../shared/geometry.js";
import { imageLayouts } from "../shared/layouts.js";
import { byteSize, faultOf, plural, shapeText, typeText, visible } from "../shared/words.js";
import { pick, textOf } from "./elements.js";
import { drawTiles, picturesOf } from "./images.js";
import { Loaded } from "./loaded.js";
import { catalogOf } from "./openings.js";
import type { Origin } from "./origin.js";
import { urgently } from "./pace.js";
import { type Found, RecordFile } from "./records.js";

export interface Cell {
  text: string;
  /** What the text leaves out, such as "784 values". */
  remark?: string;
  thumbnails?: (Blob | ImageData)[];
}

export interface FeatureInfo {
  name: string;
  dtype: string;
  /** Its shape in each record, or that its length varies. */
  length: string;
}

export interface RecordRow {
  record: number;
  cells: Map<string, Cell>;
  failure?: string;
}

const TURN_MS = 100;
const MAX_VALUES = 6;
const MAX_CHARACTERS = 60;
const MAX_THUMBNAILS = 3;
const MAX_THUMBNAIL_ELEMENTS = 1 << 20;

const recordFiles = new WeakMap<Origin, RecordFile>();

function recordsOf(origin: Origin): RecordFile {
  if (!recordFiles.has(origin)) recordFiles.set(origin, new RecordFile(origin));
  return recordFiles.get(origin)!;
}

const hasSequences = ({ file }: Origin): boolean => file?.format === "tfrecord-sequence-example";

/** Bytes that `tf.io.serialize_tensor` wrote. */
function embeddedCell(bytes: Uint8Array): Cell | null {
  try {
    const { dtype, shape, fields } = inspect(bytes);
    if (fields.some(({ name }) => name === null)) return null;
    const cell = { text: "", remark: `tensor, ${typeText({ dtype, shape })}` };
    if (product(shape) > MAX_THUMBNAIL_ELEMENTS) return cell;
    const [loaded, [layout]] = [new Loaded(decode(bytes)), imageLayouts(shape)];
    const { min = NaN, max = NaN } = loaded.stats ?? {};
    if (!layout?.likely || !(min < max)) return { ...cell, text: valuesText(loaded.tensor) };
    return {
      ...cell,
      thumbnails: drawTiles(loaded.numbers, shape, layout, { start: 0, end: 1 }, [min, max]),
    };
  } catch {
    return null;
  }
}

function valuesText(tensor: Tensor): string {
  const count = product(tensor.shape);
  const head = pick(tensor, sequence(0, Math.min(count, MAX_VALUES)));
  const texts =
    head.dtype === "string"
      ? head.data.map((bytes) => textOf(bytes) ?? `(${byteSize(bytes.length)})`)
      : formatElements(head);
  return visible(texts.join(", ") + (count > MAX_VALUES ? ", …" : ""), MAX_CHARACTERS);
}

function cellOf(tensor: Tensor): Cell {
  const count = product(tensor.shape);
  const remark = count === 0 || count > MAX_VALUES ? plural(count, "value") : undefined;
  if (tensor.dtype === "string") {
    const { total, page } = picturesOf(tensor.data, { start: 0, end: MAX_THUMBNAILS });
    const more = total > MAX_THUMBNAILS ? plural(total, "image") : undefined;
    if (total > 0) return { text: "", remark: more, thumbnails: page.map(({ blob }) => blob) };
    const embedded = count === 1 ? embeddedCell(tensor.data[0]!) : null;
    if (embedded) return embedded;
  }
  return { text: valuesText(tensor), remark };
}

/** A feature list shows its first step. */
const listCell = (steps: Tensor[]): Cell => ({
  ...(steps[0] ? cellOf(steps[0]) : { text: "" }),
  remark:
    steps.length > 1 ? `first of ${plural(steps.length, "step")}` : plural(steps.length, "step"),
});

function rowOf(found: Found, record: number): RecordRow {
  const cells = new Map<string, Cell>();
  if (typeof found === "string") return { record, cells, failure: found };
  try {
    // An Example is a SequenceExample with no feature lists.
    const { context, featureLists } = decodeSequenceExample(found);
    for (const [name, tensor] of Object.entries(context)) cells.set(name, cellOf(tensor));
    for (const [name, steps] of Object.entries(featureLists)) cells.set(name, listCell(steps));
    return { record, cells };
  } catch (error) {
    return { record, cells, failure: faultOf(error).message };
  }
}

export async function recordRows(
  opening: number,
  file: number,
  range: Range,
): Promise<RecordRow[]> {
  const origin = (await catalogOf(opening)).origins[file]!;
  const page = await urgently(recordsOf(origin).read(range));
  return page.map((found, i) => rowOf(found, range.start + i));
}

/** Counts for a moment, beginning with one file. The page asks again while it wants more. */
export async function countRecords(opening: number, file: number) {
  const { origins } = await catalogOf(opening);
  const own = recordsOf(origins[file]!);
  const all = origins.filter(({ summary }) => summary.overview === "Records").map(recordsOf);
  const deadline = performance.now() + TURN_MS;
  for (const records of [own, ...all]) await urgently(records.countUntil(deadline));
  return {
    count: own.count,
    isCounted: own.isCounted,
    failure: own.failure,
    total: all.reduce((sum, { count }) => sum + count, 0),
    areAllCounted: all.every(({ isCounted }) => isCounted),
  };
}

/** The schema of SequenceExamples is that of the first. */
async function sequenceSchema(origin: Origin): Promise<FeatureInfo[]> {
  const [first] = await recordsOf(origin).read({ start: 0, end: 1 });
  if (!(first instanceof Uint8Array)) return [];
  const { context, featureLists } = decodeSequenceExample(first);
  return [
    ...Object.entries(context).map(([name, { dtype }]) => ({ name, dtype, length: "context" })),
    ...Object.entries(featureLists).map(([name, [step]]) => ({
      name,
      dtype: step?.dtype ?? "",
      length: "by step",
    })),
  ];
}

export async function schemaOf(opening: number, file: number): Promise<FeatureInfo[]> {
  const origin = (await catalogOf(opening)).origins[file]!;
  if (hasSequences(origin)) return sequenceSchema(origin);
  const features = await urgently(inferFeatures(origin.sources[0]!, { onDamage: () => undefined }));
  return Object.entries(features).map(([name, feature]) => ({
    name,
    dtype: feature.dtype,
    length: feature.ragged ? "ragged" : shapeText([...(feature.shape ?? [])]),
  }));
}

/** The entry of a cell. A tensor that is serialized in it comes right after it, and is preferred. */
export async function findFeature(opening: number, file: number, record: number, name: string) {
  const catalog = await catalogOf(opening);
  const isOfCell = (id: number): boolean => {
    const { origin, entry } = catalog.items[id] ?? {};
    return entry?.record === record && entry.name === name && origin === catalog.origins[file];
  };
  const id = await catalog.find((_, id) => isOfCell(id));
  const isEmbedding =
    id !== null && isOfCell(id + 1) && catalog.items[id + 1]!.entry!.source === "embedded";
  return isEmbedding ? id + 1 : id;
}
