// Matches what a caller wants changed to a model's weights, and turns it into edits.
import { groupBy } from "../../base/collections.js";
import { exactly } from "../../core/cast.js";
import { isCopyOf } from "../../files/listing/names.js";
import { type Edit, type StoredEntry, unpatchable } from "../../files/listing/storage.js";
import type { Entry } from "../../files/listing/types.js";
import type { TensorFile } from "../../files/types.js";
import type { WritableTensor } from "../../files/write-tensors.js";
import { someOf } from "../../io/faults.js";
import { crc32 } from "../../io/zip.js";
import { countOf, isSameShape } from "../../base/arrays.js";
import { checkObject, checkText } from "../../base/check.js";
import { quote, tagOf, TensorProtoError, unexpected, within } from "../../base/errors.js";
import type { Tensor } from "../../base/types.js";
import { compare } from "../../ops/values.js";
import { type Weight, weightsOf } from "../weights.js";
import { CapturedStatistics } from "./statistics.js";

type Answer = WritableTensor | undefined;

/** New values by name, or a function that is asked for each weight in turn. */
export type WeightChanges =
  | Readonly<Record<string, WritableTensor>>
  | ReadonlyMap<string, WritableTensor>
  | ((weight: Weight) => Answer | Promise<Answer>);

type Ask = (weight: Weight) => Answer | Promise<Answer>;

export function checkChanges(changes: unknown): void {
  if (typeof changes === "function" || ["Map", "Object", "Module"].includes(tagOf(changes))) return;
  unexpected("changes as an object, a Map or a function", changes);
}

/** A name is a weight's, or any other that `file.get` knows. */
async function byName(
  file: TensorFile,
  entries: Entry[],
  weights: Weight[],
  changes: Exclude<WeightChanges, Ask>,
): Promise<Map<Weight, WritableTensor>> {
  const named = new Map(weights.map((weight) => [weight.name, weight]));
  const ofEntries = new Map(weights.map((weight) => [weight.entry, weight]));
  const pairs =
    tagOf(changes) === "Map" ? (changes as Map<string, WritableTensor>) : Object.entries(changes);
  const chosen = new Map<Weight, WritableTensor>();
  for (const [name, value] of pairs as Iterable<[string, WritableTensor]>) {
    let weight = named.get(checkText(name, "a weight's name"));
    if (!weight) {
      const listed = asListed(await file.get(name), entries);
      const entry = entries.find((other) => isCopyOf(listed, other)) ?? listed;
      weight = ofEntries.get(entry) ?? { name, entry };
      ofEntries.set(entry, weight);
    }
    if (chosen.has(weight)) {
      throw new TensorProtoError("INVALID_ARGUMENT", `two changes are to ${quote(weight.name)}`);
    }
    if (value === undefined) unexpected(`a tensor for ${quote(name)}`, value);
    chosen.set(weight, value);
  }
  return chosen;
}

/** Each listing of a file may make its entries anew. */
function asListed(found: Entry, entries: Entry[]): Entry {
  const keyOf = ({ name, source, function: scope, metaGraph }: Entry): string =>
    JSON.stringify([name, source, scope, metaGraph]);
  if (entries.includes(found)) return found;
  return (
    entries.find((entry) => entry.name === found.name && keyOf(entry) === keyOf(found)) ?? found
  );
}

async function tensorFor({ entry }: Weight, value: WritableTensor): Promise<Tensor> {
  if (entry.error) throw entry.error;
  checkObject(value, "a tensor or an entry");
  const tensor = exactly("read" in value ? await value.read({}) : value);
  if (tensor.dtype !== entry.dtype) {
    const message = `expected dtype ${entry.dtype}, found ${tensor.dtype}; cast it first`;
    throw new TensorProtoError("DTYPE_MISMATCH", message);
  }
  if (isSameShape(tensor.shape, entry.shape)) return tensor;
  const message = `expected shape [${entry.shape.join(", ")}], found [${tensor.shape.join(", ")}]`;
  throw new TensorProtoError("SIZE_MISMATCH", message);
}

const isRefusal = (error: unknown): error is TensorProtoError =>
  error instanceof TensorProtoError && error.code === "UNSUPPORTED";

/** What cannot be replaced is no obstacle if it is to stay as it is. */
async function editsOf(entry: StoredEntry, tensor: Tensor): Promise<Edit[]> {
  try {
    const { storage } = entry;
    if (!storage) throw unpatchable("its file does not keep it in a form that can be patched");
    return await storage.editsFor(tensor);
  } catch (error) {
    if (isRefusal(error) && compare(await entry.read(), tensor).mismatches === 0) return [];
    throw error;
  }
}

/** Sees to it that tensors which lie in the same bytes all change alike, or not at all. */
class SharedBytes {
  readonly #sharers: Map<string | undefined, Entry[]>;
  readonly #changed = new Map<string, { name: string; crc: number; entries: Set<Entry> }>();

  constructor(entries: StoredEntry[]) {
    const filled = entries.filter(({ shape }) => countOf(shape) > 0);
    this.#sharers = groupBy(filled, (entry) => entry.storage?.place);
  }

  /** Gives those of the edits that have not been made for another tensor already. */
  admit(name: string, entry: StoredEntry, edits: Edit[]): Edit[] {
    const place = entry.storage?.place;
    if (place === undefined || (this.#sharers.get(place)?.length ?? 0) < 2) return edits;
    if (edits.length === 0 || countOf(entry.shape) === 0) return [];
    const crc = edits.reduce((before, { bytes }) => crc32(bytes, before), 0);
    const first = this.#changed.get(place);
    if (first && first.crc !== crc) throw unpatchable(sharing(first.name));
    if (!first) this.#changed.set(place, { name, crc, entries: new Set() });
    this.#changed.get(place)?.entries.add(entry);
    return first ? [] : edits;
  }

  /** The changed tensors whose bytes are also those of one that was to be kept. */
  *refusals(): Generator<[string, TensorProtoError]> {
    for (const [place, { name, entries }] of this.#changed) {
      const kept = this.#sharers.get(place)?.find((entry) => !entries.has(entry));
      if (kept) yield [name, unpatchable(sharing(kept.aliases?.[0] ?? kept.name))];
    }
  }
}

const sharing = (other: string): string =>
  `it lies in the same bytes as ${quote(other)}, so both must get the same values`;

function refuseAll(refusals: Map<string, TensorProtoError>): void {
  const [first, ...others] = refusals;
  if (!first) return;
  const also = others.length > 0 ? `; nor can ${someOf(others.map(([name]) => name))}` : "";
  throw unpatchable(`${quote(first[0])} cannot be replaced: ${first[1].message}${also}`);
}

/** Holds one tensor at a time. At its end it throws if any weight cannot be replaced. */
export async function* editsFor(file: TensorFile, changes: WeightChanges): AsyncGenerator<Edit> {
  const entries: Entry[] = [];
  for await (const entry of file) entries.push(entry);
  const weights = weightsOf(entries);
  if (weights.length === 0 && typeof changes === "function") {
    throw new TensorProtoError("WRONG_FORMAT", "expected a model's weights, found none");
  }
  const chosen =
    typeof changes === "function" ? undefined : await byName(file, entries, weights, changes);
  const ask: Ask = typeof changes === "function" ? changes : (weight) => chosen?.get(weight);
  const shared = new SharedBytes(entries);
  const statistics = new CapturedStatistics(entries, weights);
  const refusals = new Map<string, TensorProtoError>();
  for (const weight of chosen?.keys() ?? weights) {
    const { name, entry, copies = [] } = weight;
    const value = await ask(weight);
    if (value === undefined) continue;
    try {
      const tensor = await tensorFor(weight, value);
      for (const each of [entry, ...copies]) {
        yield* shared.admit(name, each, await editsOf(each, tensor));
      }
      const constant = await statistics.constantFor(entry, tensor);
      if (constant) yield* await editsOf(constant, { ...tensor, shape: constant.shape });
    } catch (error) {
      if (!isRefusal(error)) throw error === entry.error ? error : within(quote(name), error);
      refusals.set(name, error);
    }
  }
  refuseAll(new Map([...refusals, ...shared.refusals()]));
}
