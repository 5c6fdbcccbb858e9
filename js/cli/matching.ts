// Decides what `diff` sets against what, and accounts for all that is not a pair of tensors.
import { isDeepStrictEqual } from "node:util";
import {
  type Entry,
  type FileSummary,
  pairWeights,
  type TensorFile,
  weightsOf,
} from "../files/index.js";
import type { Input } from "./input.js";
import { inTraceOrder, isUnordered, type Pair, pairs } from "./entry-pairs.js";
import { plural } from "./words.js";

export interface Rest {
  differing: { what: string; how?: string }[];
  notCompared: string[];
}

/** These name their tensors by the same keys, and can be compared whole with one another. */
const TENSORFLOW_MODEL = /^(saved-model|checkpoint-v\d|graph|meta-graph)$/;

const OBJECT_GRAPH = "_CHECKPOINTABLE_OBJECT_GRAPH";
const KEY_ENDING = "/.ATTRIBUTES/VARIABLE_VALUE";

/** All the entries, unless they lie in records, of which there may be too many to keep. */
async function collect(input: Input, name: string | undefined): Promise<Entry[] | undefined> {
  const entries: Entry[] = [];
  for await (const entry of input.entries(name)) {
    if (entry.record !== undefined) return undefined;
    entries.push(entry);
  }
  return entries;
}

/**
 * Where variables come in any order, the object graph records that order, and so does its copy
 * among a SavedModel's constants. The names in it are compared, as they pair the variables.
 */
async function withoutObjectGraph(entries: Entry[]): Promise<Entry[]> {
  const kept: Entry[] = [];
  for (const entry of entries) {
    const mayBeCopy = entry.source === "const" && entry.function === undefined;
    // A fault is reported when the entry is compared.
    const read = mayBeCopy
      ? await entry.read({ dtype: "string" }).catch(() => undefined)
      : undefined;
    const isCopy = read?.shape.length === 0 && Buffer.from(read.data[0] ?? []).includes(KEY_ENDING);
    if (!isCopy && entry.name !== OBJECT_GRAPH) kept.push(entry);
  }
  return kept;
}

/** What both files state when they are opened. A checkpoint may be set against its SavedModel. */
function compareFacts(a: TensorFile, b: TensorFile): Rest["differing"] {
  const signatures = ({ metaGraphs }: TensorFile): unknown[] =>
    metaGraphs.map(({ tags, signatures }) => [tags, signatures]);
  const hasSignatures = a.metaGraphs.length > 0 && b.metaGraphs.length > 0;
  return Object.entries({
    signatures: !hasSignatures || isDeepStrictEqual(signatures(a), signatures(b)),
    TensorInfo: isDeepStrictEqual(a.tensorInfo, b.tensorInfo),
    slice: isDeepStrictEqual(a.tensorSlice, b.tensorSlice),
    "model spec": a.format !== b.format || isDeepStrictEqual(a.modelSpec, b.modelSpec),
  }).flatMap(([what, isSame]) => (isSame ? [] : [{ what }]));
}

async function compareUnlisted(a: FileSummary, b: FileSummary): Promise<Rest["differing"]> {
  const differing: Rest["differing"] = [];
  for (const what of new Set([...a.unlisted, ...b.unlisted].map((part) => part.what))) {
    const [first, second] = [a, b].map(({ unlisted }) =>
      unlisted.find((part) => part.what === what),
    );
    const counts = [first?.count ?? 0, second?.count ?? 0];
    if (counts[0] !== counts[1]) differing.push({ what, how: counts.join(" against ") });
    else if ((await first?.digest()) !== (await second?.digest())) differing.push({ what });
  }
  return differing;
}

export class Matching {
  /** Only some tensors of each file are meant, so nothing else in it is looked at. */
  readonly #isPartial: boolean;
  /** For models that are compared by their weights: how many tensors of each are none. */
  #leftOut: number[] | undefined;
  #pairCount = 0;
  #isLog = false;
  #skipsObjectGraph = false;

  constructor(
    readonly a: Input,
    readonly b: Input,
    readonly name: string | undefined,
  ) {
    this.#isPartial = name !== undefined || a.isFiltered;
  }

  async *pairs(): AsyncGenerator<Pair> {
    for await (const pair of this.#match()) {
      this.#pairCount++;
      this.#isLog ||= (pair[0] ?? pair[1]).wallTime !== undefined;
      yield pair;
    }
  }

  async *#match(): AsyncGenerator<Pair> {
    const { a, b, name } = this;
    // A file's only tensor is compared whatever its name, so that an export can be checked.
    const [loneA, loneB] = [await a.loneEntry(), await b.loneEntry()];
    // In two logs, though, the name and the step are what was logged.
    const areLogs = loneA?.wallTime !== undefined && loneB?.wallTime !== undefined;
    if (loneA && loneB && name === undefined && !areLogs) {
      yield [loneA, loneB];
    } else if (loneA?.name === "" && name !== undefined) {
      for await (const entry of b.entriesToRead(name)) yield [loneA, entry];
    } else if (loneB?.name === "" && name !== undefined) {
      for await (const entry of a.entriesToRead(name)) yield [entry, loneB];
    } else {
      const first = await collect(a, name);
      const second = first && (await collect(b, name));
      yield* first && second
        ? await this.#matchModels(first, second)
        : pairs(a.entriesToRead(name), b.entriesToRead(name));
    }
  }

  async #matchModels(
    first: Entry[],
    second: Entry[],
  ): Promise<Iterable<Pair> | AsyncIterable<Pair>> {
    // NAME may be the alias of two different keys.
    const [loneA, loneB] = [first, second].map((entries) =>
      entries.length === 1 ? entries[0] : undefined,
    );
    if (this.name !== undefined && loneA && loneB) return [[loneA, loneB]];

    const [weightsA, weightsB] = [weightsOf(first), weightsOf(second)];
    const keys = new Set(weightsA.map(({ entry }) => entry.name));
    const formats = [this.a.file.format, this.b.file.format];
    const isOneKind =
      formats[0] === formats[1] || formats.every((format) => TENSORFLOW_MODEL.test(format));
    const goesByKeys = isOneKind && weightsB.some(({ entry }) => keys.has(entry.name));
    const hasWeights = weightsA.length > 0 && weightsB.length > 0;
    if (!hasWeights || (goesByKeys && !this.a.settings.onlyWeights)) {
      this.#skipsObjectGraph = [first, second].every((entries) => entries.some(isUnordered));
      const ordered = async (entries: Entry[]): Promise<Entry[]> =>
        inTraceOrder(this.#skipsObjectGraph ? await withoutObjectGraph(entries) : entries);
      const [inA, inB] = [await ordered(first), await ordered(second)];
      return pairs(inA.values(), inB.values());
    }
    this.#leftOut = [first.length - weightsA.length, second.length - weightsB.length];
    const { pairs: both, onlyA, onlyB } = pairWeights(weightsA, weightsB);
    return [
      ...both.map(([a, b]): Pair => [a.entry, b.entry]),
      ...onlyA.map(({ entry }): Pair => [entry, undefined]),
      ...onlyB.map(({ entry }): Pair => [undefined, entry]),
    ];
  }

  /** For after the pairs. */
  async compareRest(): Promise<Rest> {
    const { a, b } = this;
    const differing = this.name === undefined && !this.#leftOut ? compareFacts(a.file, b.file) : [];
    const [first, second] = this.#isPartial ? [] : [await a.summary(), await b.summary()];
    if (!first || !second) return { differing, notCompared: [] };

    const isOneKind = a.file.format === b.file.format;
    if (!isOneKind && this.#pairCount === 0) {
      differing.push({ what: "format", how: `${a.file.format} against ${b.file.format}` });
    }
    // A log has a record of its own for each time that it was started.
    const hasRecords = first.records !== undefined && second.records !== undefined;
    if (hasRecords && first.records !== second.records && !this.#isLog) {
      differing.push({ what: "records", how: `${first.records} against ${second.records}` });
    }
    const isWhole = (isOneKind || hasRecords) && !this.#leftOut;
    if (isWhole) differing.push(...(await compareUnlisted(first, second)));
    const notCompared = [first, second].flatMap(({ unlisted, skipped }, side) => {
      const leftOut = this.#leftOut?.[side] ?? 0;
      const parts = [
        ...(leftOut > 0 ? [`${plural(leftOut, "tensor")} besides the weights`] : []),
        ...(isWhole ? [] : unlisted.map(({ what }) => `the ${what}`)),
        ...(skipped.length > 0 ? [`${plural(skipped.length, "file")} of other kinds`] : []),
      ];
      return parts.length === 0 ? [] : `${parts.join(", ")} of ${(side === 0 ? a : b).title}`;
    });
    if (this.#skipsObjectGraph) notCompared.push("the object graph, but for its names");
    return { differing, notCompared };
  }
}
