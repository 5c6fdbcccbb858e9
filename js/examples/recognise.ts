// Recognises the string features whose values are serialized tensors or pictures. It needs the
// decoder of pictures, so `tensorproto/examples` leaves it to the command and the inspector.
import { TensorProtoError } from "../base/errors.js";
import type { DType, PackedStrings } from "../base/types.js";
import { checkDType } from "../base/check.js";
import { measureImage } from "../images/decode.js";
import { base64MediaFormatOf, mediaFormatOf } from "../io/magic.js";
import type { FileSource } from "../io/sources.js";
import { partOf, type Rows } from "../records/rows.js";
import { put } from "./features.js";
import { type InferFeaturesOptions, sampleOf } from "./infer.js";
import { lines } from "./lines-module.js";
import { Parser } from "./parse.js";
import { type Sighting, Survey } from "./survey.js";
import type { Feature, Features, Ragged, SequenceFeatures } from "./types.js";
import { unpack } from "./values.js";
import { MAX_CELLS } from "./whole-columns.js";

/** What all the strings of a feature hold. */
export interface Content {
  /** Such as "a serialized tensor", "a PNG image" or "base64 text of a JPEG image". */
  titles: string[];
  /** How `readExamples` can decode them, if it can. */
  encoding?: "tensor" | "image";
  dtype?: DType;
  /** A size that differs from one string to another is null. */
  shape?: (number | null)[];
  /** The largest size on each axis. */
  largest?: number[];
}

export interface RecognisedFeatures extends SequenceFeatures {
  /** For the features of `context` and of `featureLists` whose strings were recognised. */
  contents: Record<keyof SequenceFeatures, Record<string, Content>>;
}

/** The dtype and the sizes of some serialized tensors, which all have one rank. */
export interface TensorRange {
  dtype: DType;
  smallest: number[];
  largest: number[];
}

function tensorContentOf({ bytes, offsets }: PackedStrings): Content | undefined {
  const values = { dtype: checkDType("string").number, data: bytes, offsets };
  const range = lines.call((wasm) => wasm.rangeOfTensors(values));
  if (!range) return undefined;
  const { dtype, smallest, largest } = range;
  const shape = smallest.map((size, axis) => (size === largest[axis] ? size : null));
  return { titles: ["a serialized tensor"], encoding: "tensor", dtype, shape, largest };
}

function mediaContentOf(bytes: Uint8Array): Content | undefined {
  const format = mediaFormatOf(bytes);
  if (!format) {
    const written = base64MediaFormatOf(bytes);
    return written && { titles: [`base64 text of ${written.title}`] };
  }
  try {
    const { dtype, shape } = measureImage(bytes);
    return { titles: [format.title], encoding: "image", dtype, shape, largest: shape };
  } catch (error) {
    if (!(error instanceof TensorProtoError)) throw error;
    return { titles: [format.title] };
  }
}

function merged(known: Content, seen: Content): Content {
  const titles = [...new Set([...known.titles, ...seen.titles])];
  const { encoding, dtype, shape = [], largest = [] } = known;
  if (encoding !== seen.encoding || dtype !== seen.dtype || shape.length !== seen.shape?.length) {
    return { titles };
  }
  return {
    ...known,
    titles,
    shape: shape.map((size, axis) => (size === seen.shape?.[axis] ? size : null)),
    largest: largest.map((size, axis) => Math.max(size, seen.largest?.[axis] ?? 0)),
  };
}

/** Adds some strings to what is `known`. It gives null if one of them is nothing that we know. */
function withStrings(known: Content | undefined, strings: PackedStrings): Content | null {
  const tensors = tensorContentOf(strings);
  if (tensors) return known ? merged(known, tensors) : tensors;
  let content = known;
  for (const bytes of unpack(strings.bytes, strings.offsets)) {
    const seen = mediaContentOf(bytes);
    if (!seen) return null;
    content = content ? merged(content, seen) : seen;
  }
  return content ?? null;
}

/** The contents of the features of one map: the context, or the feature lists. */
class MapContents {
  readonly #found = new Map<string, Content | null>();

  constructor(readonly isFeatureList: boolean) {}

  add(rows: Rows, sightings: Sighting[]): void {
    const open = sightings.filter(
      ({ name, dtype, isFeatureList }) =>
        isFeatureList === this.isFeatureList &&
        dtype === "string" &&
        this.#found.get(name) !== null,
    );
    if (open.length === 0) return;
    const features = Object.fromEntries(
      open.map(({ name }) => [name, { dtype: "string", ragged: true, packed: true }]),
    );
    const parser = this.isFeatureList ? new Parser({}, {}, features) : new Parser(features);
    const step = Math.ceil(MAX_CELLS / open.length);
    for (let first = 0; 2 * first < rows.ranges.length; first += step) {
      const { context, featureLists } = parser.parseSequences(partOf(rows, first, step));
      for (const { name } of open) {
        const column = (
          this.isFeatureList ? (featureLists[name] as Ragged<unknown>).values : context[name]
        ) as Ragged;
        const [known, strings] = [this.#found.get(name), column.values as PackedStrings];
        if (known !== null && strings.offsets.length > 1)
          this.#found.set(name, withStrings(known, strings));
      }
    }
  }

  get contents(): Record<string, Content> {
    return Object.fromEntries([...this.#found].filter(([, content]) => content !== null)) as Record<
      string,
      Content
    >;
  }
}

/** Pictures of many sizes are scaled to the largest. A JPEG has no alpha to give. */
function pictureFeatureOf({ titles, dtype, shape = [], largest = [] }: Content): Feature {
  const [height = 0, width = 0, most = 0] = largest;
  const channels = titles.length > 1 && most % 2 === 0 ? 3 : most;
  const feature = { dtype, shape: [height, width, channels], encoding: "image" } as Feature;
  return shape[0] === null || shape[1] === null ? { ...feature, resize: true } : feature;
}

/** `stored` describes the strings themselves. It stays if no description fits what they hold. */
function featureOf(stored: Feature, content: Content): Feature {
  const { encoding, dtype, shape = [] } = content;
  if (!encoding || checkDType(dtype).array === null) return stored;
  const one =
    encoding === "image" ? pictureFeatureOf(content) : ({ dtype, shape, encoding } as Feature);
  const sizes = [...(stored.ragged ? [null] : (stored.shape ?? [])), ...(one.shape ?? [])];
  if (sizes.includes(null, 1)) return stored;
  return { ...one, shape: sizes, ...(sizes[0] === null && { ragged: true }) };
}

function decodedFeatures(stored: Features, contents: Record<string, Content>): Features {
  const features = { ...stored };
  for (const [name, content] of Object.entries(contents)) {
    put(features, name, featureOf(stored[name] as Feature, content));
  }
  return features;
}

/** As `inferSequenceFeatures`, but a feature of serialized tensors or pictures gets its encoding. */
export async function recogniseFeatures(
  source: FileSource,
  options?: InferFeaturesOptions,
): Promise<RecognisedFeatures> {
  const survey = new Survey(true);
  const [ofContext, ofLists] = [new MapContents(false), new MapContents(true)];
  for await (const rows of sampleOf(source, options)) {
    const sightings = survey.add(rows);
    for (const map of [ofContext, ofLists]) map.add(rows, sightings);
  }
  const { context, featureLists } = survey.features;
  const contents = { context: ofContext.contents, featureLists: ofLists.contents };
  return {
    context: decodedFeatures(context, contents.context),
    featureLists: decodedFeatures(featureLists, contents.featureLists),
    contents,
  };
}
