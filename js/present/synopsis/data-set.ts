// A data set of Examples: its count, its features, and their values in the first records.
import { TensorProtoError } from "../../base/errors.js";
import { decodeSequenceExample } from "../../examples/decode.js";
import { sampleOf } from "../../examples/infer.js";
import { type Content, recogniseFeatures } from "../../examples/recognise.js";
import { readDataSetInfo } from "../../examples/tfds.js";
import type { Feature, FeatureTensor, SequenceExample } from "../../examples/types.js";
import { viewsOf } from "../../examples/values.js";
import type { FileSource } from "../../io/sources.js";
import { bytesText } from "../bytes.js";
import { byteSize, plural, rounded, typeText, whole } from "../words.js";
import { quietly, type Section, type Synopsis, type SynopsisOptions } from "./types.js";

const SHOWN_RECORDS = 2;
const SHOWN_VALUES = 12;
/** Counting stops after this many bytes, so that a first look at a huge data set is quick. */
const MAX_COUNTED_BYTES = 2 ** 30;
const SAMPLE = { records: 10_000, bytes: 32 << 20 };

interface Tally {
  records: number;
  bytes: number;
  isWhole: boolean;
  /** How many of the first records make a sample of a reasonable size. */
  sample: number;
  first: Uint8Array[];
}

type Reading = SynopsisOptions & { split?: string };

async function tallyOf(source: FileSource, options: Reading, maxBytes: number): Promise<Tally> {
  const tally: Tally = { records: 0, bytes: 0, isWhole: false, sample: 0, first: [] };
  for await (const { bytes, ranges } of sampleOf(source, { ...options, sample: Infinity })) {
    if (tally.bytes > maxBytes) return tally;
    const wanted = ranges.subarray(0, 2 * (SHOWN_RECORDS - tally.first.length));
    tally.first.push(...viewsOf(bytes, wanted).map((record) => record.slice()));
    for (let at = 1; at < ranges.length; at += 2) {
      if (tally.records++ < SAMPLE.records && tally.bytes < SAMPLE.bytes) tally.sample++;
      tally.bytes += ranges[at] as number;
    }
  }
  return { ...tally, isWhole: true };
}

const utf8 = /* @__PURE__ */ new TextDecoder("utf-8", { ignoreBOM: true });
const SHOWN_BYTES = 400;

function stringText(bytes: Uint8Array): string {
  // A character that the cut splits is left for the next piece, and so is not taken for binary.
  const start = utf8.decode(bytes.subarray(0, SHOWN_BYTES), { stream: bytes.length > SHOWN_BYTES });
  utf8.decode();
  const isBinary = /\ufffd|[^\P{Cc}\t\r\n]/u.test(start);
  return isBinary ? `(${bytesText(bytes)})` : JSON.stringify(start);
}

function listText(list: FeatureTensor | undefined): string {
  if (!list) return "-";
  const first: (Uint8Array | number | bigint)[] = [...list.data.slice(0, SHOWN_VALUES)];
  const texts = first.map((value) => {
    if (typeof value === "number") return rounded(value);
    return typeof value === "bigint" ? String(value) : stringText(value);
  });
  if (list.data.length > SHOWN_VALUES) texts.push("…");
  return list.data.length === 1 ? texts.join("") : `[${texts.join(", ")}]`;
}

const stepsText = (steps: FeatureTensor[] | undefined): string =>
  steps ? `${plural(steps.length, "step")}: ${steps.slice(0, 4).map(listText).join(", ")}` : "-";

/** Such as "int64 [?]", or "a PNG image, uint8 [28, 28, 1]" for the strings that were recognised. */
export function featureText(
  { dtype, shape, ragged, encoding }: Feature,
  content?: Content,
): string {
  const sizes = [...(shape ?? (ragged ? [null] : []))];
  if (!content) return typeText({ dtype, shape: sizes });
  const ofStrings = sizes.slice(0, sizes.length - (encoding ? (content.shape?.length ?? 0) : 0));
  const count = ofStrings.map((size) => `${size ?? "?"} × `).join("");
  const inner = content.dtype && content.shape && { dtype: content.dtype, shape: content.shape };
  return [count + content.titles.join(" or "), inner && typeText(inner)].filter(Boolean).join(", ");
}

const own = <Value>(map: Record<string, Value>, name: string): Value | undefined =>
  Object.hasOwn(map, name) ? map[name] : undefined;

async function featureSections(
  source: FileSource,
  { sample, first }: Tally,
  options: Reading,
): Promise<Section[]> {
  const again = { ...quietly(options), split: options.split, onDamage: () => undefined, sample };
  const { context, featureLists, contents } = await recogniseFeatures(source, again);
  const records = first.map((record) => decodeSequenceExample(record));
  const ofRecords = ["FIRST RECORD", "SECOND RECORD"].slice(0, records.length);
  const rowsOf = (
    features: typeof context,
    recognised: Record<string, Content>,
    cellOf: (record: SequenceExample, name: string) => string,
  ): string[][] =>
    Object.entries(features).map(([name, feature]) => [
      name,
      featureText(feature, own(recognised, name)),
      ...records.map((record) => cellOf(record, name)),
    ]);
  return [
    {
      headings: ["FEATURE", "TYPE", ...ofRecords],
      rows: rowsOf(context, contents.context, (record, name) =>
        listText(own(record.context, name)),
      ),
      examples: records.length,
      noun: "feature",
    },
    {
      headings: ["FEATURE LIST", "TYPE OF A STEP", ...ofRecords],
      rows: rowsOf(featureLists, contents.featureLists, (record, name) =>
        stepsText(own(record.featureLists, name)),
      ),
      examples: records.length,
      noun: "feature list",
    },
  ];
}

/** The records of each split, if the source is a TensorFlow Datasets folder. */
async function splitsOf(source: FileSource, options: SynopsisOptions): Promise<[string, number][]> {
  try {
    const { splits } = await readDataSetInfo(source, quietly(options));
    return Object.entries(splits).map(([name, { records }]) => [name, records]);
  } catch (error) {
    if (error instanceof TensorProtoError) return [];
    throw error;
  }
}

function countText({ records, bytes, isWhole }: Tally, files: number): string {
  const where = files > 1 ? `, in ${plural(files, "file")}` : "";
  return isWhole
    ? `${plural(records, "record")} (${byteSize(bytes)})${where}`
    : `more than ${plural(records, "record")}${where}; only the first ${byteSize(bytes)} were counted`;
}

export async function synopsisOfDataSet(
  source: FileSource,
  { files, isFolder }: { files: number; isFolder: boolean },
  options: SynopsisOptions,
): Promise<Synopsis> {
  const splits = isFolder ? await splitsOf(source, options) : [];
  const [split] = splits.find(([name]) => name === "train") ?? splits[0] ?? [];
  const reading = { ...options, split };
  const tally = await tallyOf(source, reading, split ? SAMPLE.bytes : MAX_COUNTED_BYTES);
  const counts = splits.map(([name, records]) => `${name} (${plural(records, "record")})`);
  const title = split
    ? `a TensorFlow Datasets folder with the splits ${counts.join(", ")}`
    : `a data set of ${countText(tally, files)}`;
  const synopsis: Synopsis = {
    kind: "data set",
    title,
    facts: [],
    sections: [],
    split,
  };
  if (tally.records === 0) return synopsis;
  try {
    synopsis.sections = await featureSections(source, tally, reading);
  } catch (error) {
    // Records that disagree about a feature's dtype are valid, but no one table describes them.
    if (!(error instanceof TensorProtoError)) throw error;
    if (error.code === "DTYPE_MISMATCH")
      synopsis.facts.push(`the records differ: ${error.message}`);
    else options.onDamage(error);
    return synopsis;
  }
  if (split || tally.sample < tally.records) {
    const where = split ? ` of ${split}` : "";
    synopsis.facts.push(`the types are those of the first ${whole(tally.sample)} records${where}`);
  }
  return synopsis;
}
