// Picks a model's weights out of its entries.
import { dtypeInfo } from "../dtype-info.js";
import { countOf } from "../runtime/arrays.js";
import { originals, shortName } from "../files/common/names.js";
import type { Entry } from "../files/common/types.js";

export interface Weight {
  /** Its real name or, if it has none or shares that, its key. No two weights have the same. */
  name: string;
  entry: Entry;
}

/** What TensorFlow saves about a checkpoint, beside the model's own state. */
const BOOKKEEPING =
  /^(_CHECKPOINTABLE_OBJECT_GRAPH$|save_counter\/)|\/\.ATTRIBUTES\/OBJECT_CONFIG_JSON$/;
/** Keras exports this, but neither counts it among a model's weights nor saves it with them. */
const DROPOUT_SEED = "/seed_generator_state";
/** What TensorFlow calls a variable that was given no name, and its slots. */
const UNNAMED = /^Variable(\/|$)/;
/** An integer constant of up to this many values is a shape, an axis or the like. */
const MAX_SETTING_VALUES = 16;

const isStoredWeight = (entry: Entry): boolean =>
  (entry.source === "variable" || entry.source === "array") &&
  !BOOKKEEPING.test(entry.name) &&
  !entry.aliases?.[0]?.endsWith(DROPOUT_SEED) &&
  !originals.has(entry);

/** In a frozen graph the weights are constants, among the many that operations need. */
function isFrozenWeight({ source, dtype, shape }: Entry): boolean {
  if (source !== "const") return false;
  if (dtype === null) return true;
  const { kind, isNumeric } = dtypeInfo(dtype);
  if (!isNumeric || shape.length === 0) return false;
  return kind === "float" || kind === "complex" || countOf(shape) > MAX_SETTING_VALUES;
}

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

/**
 * Each weight of a model once, under its real name, without the constants and notes that its graph
 * needs. An optimizer's state counts. A file that is no model, such as a log, has none.
 */
export function weightsOf(entries: Iterable<Entry>): Weight[] {
  const all = [...entries];
  const filesWithVariables = new Set(all.filter(isStoredWeight).map(({ file }) => file));
  const chosen = all.filter((entry) =>
    filesWithVariables.has(entry.file)
      ? isStoredWeight(entry)
      : isFrozenWeight(entry) && entry.record === undefined,
  );
  const hasSeveralFiles = chosen.some(({ file }) => file !== chosen[0]?.file);
  const candidates = chosen.map((entry, position) => namesOf(entry, position, hasSeveralFiles));
  const claims = new Map<string, number>();
  for (const name of candidates.flatMap((names) => [...new Set(names)])) {
    claims.set(name, (claims.get(name) ?? 0) + 1);
  }
  return chosen.map((entry, position) => ({
    name: candidates[position]?.find((name) => claims.get(name) === 1) as string,
    entry,
  }));
}
