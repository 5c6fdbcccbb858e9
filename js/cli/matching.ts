// Decides which tensor `diff` sets against which.
import { basename, resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import {
  type Entry,
  type PairingOptions,
  pairWeights,
  type Weight,
  type WeightPairing,
} from "../entry/files.js";
import { scaleNamesOf } from "../models/weights.js";
import { inTraceOrder, isUnordered, type Pair, pairs } from "./entry-pairs.js";
import { passOverEqualRecords } from "./equal-records.js";
import type { Input } from "./input.js";
import type { Coverage } from "./other-parts.js";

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

/** TFLite's converter numbers its constants anew for each way of quantizing a model. */
function haveSameConstants(first: Entry[], second: Entry[]): boolean {
  const namesOf = (entries: Entry[]): unknown =>
    entries.map(({ name, aliases }) => [name, aliases]);
  return isDeepStrictEqual(namesOf(first), namesOf(second));
}

/** A model that is the folder itself goes by the folder's name, which is no part of what it holds. */
const homeOf = ({ title }: Input): string => basename(resolve(title));

/** Two folders with one model each may have it under different names, as when one is in shards. */
function onlyFileOf(entries: Entry[]): string | undefined {
  const [{ file } = {}] = entries;
  return entries.every((entry) => entry.file === file) ? file : undefined;
}

async function* chain(first: Pair[], then: AsyncIterable<Pair>): AsyncGenerator<Pair> {
  yield* first;
  yield* then;
}

export class Matching {
  /** It is complete once the pairs have come to their end. */
  readonly coverage: Coverage = { pairs: 0, isLog: false, skipsObjectGraph: false };
  /** How the weights were paired, if the files are models. */
  pairing: WeightPairing | undefined;
  /** The weights of both models, by their entries. */
  readonly weights = new Map<Entry, Weight>();

  constructor(
    readonly a: Input,
    readonly b: Input,
    readonly name: string | undefined,
    readonly options: PairingOptions,
  ) {}

  async *pairs(): AsyncGenerator<Pair> {
    for await (const pair of this.#match()) {
      this.coverage.pairs++;
      this.coverage.isLog ||= (pair[0] ?? pair[1]).wallTime !== undefined;
      yield pair;
    }
  }

  async *#match(): AsyncGenerator<Pair> {
    const { a, b, name } = this;
    if (name === undefined && (await passOverEqualRecords(a, b))) {
      yield* pairs(a.entriesToRead(), b.entriesToRead(), [a, b].map(homeOf));
      return;
    }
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
        : pairs(a.entriesToRead(name), b.entriesToRead(name), [a, b].map(homeOf));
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

    const [weightsA, weightsB] = [this.a.weightsAmong(first), this.b.weightsAmong(second)];
    const keys = new Set(weightsA.map(({ entry }) => entry.name));
    const formats = [this.a.file.format, this.b.file.format];
    const isOneKind =
      formats[0] === formats[1] || formats.every((format) => TENSORFLOW_MODEL.test(format));
    const sharesKeys =
      formats[0] === "tflite"
        ? haveSameConstants(first, second)
        : weightsB.some(({ entry }) => keys.has(entry.name));
    const hasWeights = weightsA.length > 0 && weightsB.length > 0;
    const goesByKeys = isOneKind && sharesKeys && !this.a.settings.onlyWeights;
    // A folder may hold many models, whose files tell their weights apart.
    if (!hasWeights || (goesByKeys && formats.includes("folder")))
      return this.#matchKeys(first, second);

    const weights = this.#matchWeights(weightsA, weightsB);
    if (goesByKeys) return chain(weights, await this.#matchKeys(first, second));
    this.coverage.leftOut = [first.length - weightsA.length, second.length - weightsB.length];
    return weights;
  }

  #matchWeights(first: Weight[], second: Weight[]): Pair[] {
    for (const weight of [...first, ...second]) this.weights.set(weight.entry, weight);
    this.pairing = pairWeights(first, second, this.options);
    const { pairs: both, onlyA, onlyB } = this.pairing;
    const areOtherDTypes = both.some(([a, b]) => a.entry.dtype !== b.entry.dtype);
    this.coverage.isRequantized = this.a.settings.dequantize && areOtherDTypes;
    return [
      ...both.map(([a, b]): Pair => [a.entry, b.entry]),
      ...onlyA.map(({ entry }): Pair => [entry, undefined]),
      ...onlyB.map(({ entry }): Pair => [undefined, entry]),
    ];
  }

  /** The entries of the paired weights are left out, and so are the copies that have their checksums. */
  async #matchKeys(first: Entry[], second: Entry[]): Promise<AsyncIterable<Pair>> {
    const skipsObjectGraph = [first, second].every((entries) => entries.some(isUnordered));
    this.coverage.skipsObjectGraph = skipsObjectGraph;
    const scales = scaleNamesOf([...this.weights.keys()]);
    const isOpen = (entry: Entry): boolean =>
      !this.weights.has(entry) &&
      !scales.has(entry.name) &&
      !(this.pairing && entry.copyOf !== undefined);
    const ordered = async (entries: Entry[]): Promise<Entry[]> =>
      inTraceOrder(skipsObjectGraph ? await withoutObjectGraph(entries) : entries).filter(isOpen);
    const lone = [first, second].map(onlyFileOf);
    const homes = lone.every(Boolean) ? lone : [this.a, this.b].map(homeOf);
    return pairs((await ordered(first)).values(), (await ordered(second)).values(), homes);
  }
}
