// Picks a model's weights out of its entries.
import { groupBy } from "../base/collections.js";
import { shortName } from "../files/listing/names.js";
import { isFrozenWeight } from "../files/listing/roles.js";
import type { Entry } from "../files/listing/types.js";
import { warnerOf, type WarningOptions } from "../base/warnings.js";
import { unexpected } from "../base/errors.js";
import type { OptionNames } from "../base/options.js";
import { checkObject, checkText } from "../base/check.js";
import { optimizerStateAmong } from "./optimizer.js";

/** One weight of a model, as `weightsOf` gives it. */
export interface Weight {
  /** Its real name or, if it has none or shares that, its key. No two weights of a list have the same name. */
  name: string;
  /** The entry that holds its values. */
  entry: Entry;
  /** The other entries that store the same variable, as a Keras export has them. */
  copies?: Entry[];
  /** It is part of an optimizer's state, or of a metric's, which a model does not need in order to predict. */
  isOptimizer?: boolean;
}

/** The options of `weightsOf`. */
export interface WeightsOptions extends WarningOptions {
  /** `false` leaves out an optimizer's state. */
  optimizer?: boolean;
}

const WEIGHTS_OPTIONS: OptionNames<WeightsOptions> = { optimizer: true, onWarning: true };

/** What TensorFlow saves about a checkpoint, beside the model's own state. */
const BOOKKEEPING =
  /^(_CHECKPOINTABLE_OBJECT_GRAPH$|save_counter\/)|\/\.ATTRIBUTES\/OBJECT_CONFIG_JSON$/;
/** Keras exports this, but neither counts it among a model's weights nor saves it with them. */
const DROPOUT_SEED = "/seed_generator_state";
/** What TensorFlow calls a variable that was given no name, and its slots. */
const UNNAMED = /^Variable(\/|$)/;

const isStoredWeight = (entry: Entry): boolean =>
  (entry.source === "variable" || entry.source === "array") &&
  !BOOKKEEPING.test(entry.name) &&
  !entry.aliases?.[0]?.endsWith(DROPOUT_SEED) &&
  entry.isWeight !== false &&
  entry.copyOf === undefined;

/** From the best to the one that is sure to be the entry's alone. */
function namesOf(entry: Entry, position: number, hasSeveralFiles: boolean): string[] {
  const key = shortName(entry.name);
  const scoped = entry.function ? `${entry.function}/${key}` : key;
  const names = [
    entry.aliases?.find((alias) => !UNNAMED.test(alias)) ?? key,
    key,
    entry.name,
    scoped,
  ];
  const inFile = hasSeveralFiles
    ? names.map((name) => [entry.file, name].filter(Boolean).join("/"))
    : [];
  return [...(key === "" && hasSeveralFiles ? [] : names), ...inFile, `${scoped}#${position}`];
}

function uniqueNames(entries: Entry[]): string[] {
  const hasSeveralFiles = entries.some(({ file }) => file !== entries[0]?.file);
  const candidates = entries.map((entry, position) => namesOf(entry, position, hasSeveralFiles));
  const claims = new Map<string, number>();
  for (const name of candidates.flatMap((names) => [...new Set(names)])) {
    claims.set(name, (claims.get(name) ?? 0) + 1);
  }
  return candidates.map((names) => names.find((name) => claims.get(name) === 1) as string);
}

function checkEntries(entries: Iterable<Entry>): Entry[] {
  const all = Symbol.iterator in Object(entries) ? [...entries] : undefined;
  const isEntry = (entry: Partial<Entry> | null): boolean =>
    typeof entry?.name === "string" && Array.isArray(entry.shape);
  return all?.every(isEntry) ? all : unexpected("the entries of a file, as a list", entries);
}

/**
 * Each weight of a model once, under its real name, without the constants and notes that its graph
 * needs. An optimizer's state counts by default. A file that is no model, such as a log, has none.
 *
 * @example
 * const weights = weightsOf(await Array.fromAsync(file), { optimizer: false });
 */
export function weightsOf(entries: Iterable<Entry>, options: WeightsOptions = {}): Weight[] {
  warnerOf(options, WEIGHTS_OPTIONS);
  const { optimizer = true } = options;
  if (typeof optimizer !== "boolean") unexpected("optimizer as true or false", optimizer);
  if (!(Symbol.iterator in Object(entries))) unexpected("a list of entries", entries);
  const all = checkEntries(entries);
  for (const entry of all) checkText(checkObject(entry, "an entry").name, "an entry's name");
  const variablesByFile = groupBy(all.filter(isStoredWeight), ({ file }) => file);
  const chosen = all.filter((entry) => {
    if (entry.isWeight) return true;
    if (variablesByFile.has(entry.file)) return isStoredWeight(entry);
    return isFrozenWeight(entry) && entry.record === undefined;
  });
  const names = uniqueNames(chosen);
  const ofOptimizers = new Set([...variablesByFile.values()].flatMap(optimizerStateAmong));
  const copiesByOriginal = groupBy(
    all.filter(({ copyOf }) => copyOf !== undefined),
    ({ file, copyOf }) => JSON.stringify([file, copyOf]),
  );
  const weights = chosen.map((entry, position) => {
    const weight: Weight = { name: names[position] as string, entry };
    const copies = copiesByOriginal.get(JSON.stringify([entry.file, entry.name]));
    if (copies) weight.copies = copies;
    if (ofOptimizers.has(entry)) weight.isOptimizer = true;
    return weight;
  });
  return optimizer ? weights : weights.filter(({ isOptimizer }) => !isOptimizer);
}

/** The names of the entries that hold the scales, zero points and groups of these. */
export const scaleNamesOf = (entries: Entry[]): Set<string> =>
  new Set(entries.flatMap(({ dequantized }) => dequantized?.parts ?? []));

/** Leaves out the weights that only hold the scales or zero points of others, which are to be read dequantized. */
export function withoutScales(weights: Weight[]): Weight[] {
  const scales = scaleNamesOf(weights.map(({ entry }) => entry));
  return weights.filter(({ entry }) => !scales.has(entry.name));
}
