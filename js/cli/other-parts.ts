// Accounts for all that `diff` did not compare as a pair of tensors: it is compared, or named.
import type { FileSummary, Unlisted } from "../entry/files.js";
import { someOf } from "../io/faults.js";
import { changesBetween, type PartChange } from "../present/part-changes.js";
import type { Input } from "./input.js";
import { listed, plural } from "../present/words.js";

/** What the pairs of tensors have covered. */
export interface Coverage {
  pairs: number;
  isLog: boolean;
  skipsObjectGraph: boolean;
  /** One model is quantized otherwise than the other, which changes its operations too. */
  isRequantized?: boolean;
  /** For models that are compared by their weights: how many tensors of each are none. */
  leftOut?: [number, number];
}

export interface Rest {
  differing: { what: string; how?: string; changes?: PartChange[] }[];
  notCompared: string[];
  /** What belongs to the files and cannot be read, so that they cannot be called the same. */
  unread: string[];
}

/** These state their signatures in one way. */
const HAS_SIGNATURE_DEFS = ["saved-model", "meta-graph", "model-metadata"];

const OPTIMIZER_SETTINGS = "training settings";

async function compareKind(what: string, first?: Unlisted, second?: Unlisted) {
  const counts = [first?.count ?? 0, second?.count ?? 0];
  const how = counts[0] === counts[1] ? undefined : counts.join(" against ");
  if (how === undefined && (await first?.digest()) === (await second?.digest())) return undefined;
  // Where one file has no config at all, a list of the other's layers would say no more.
  if ((!first || !second) && what !== "metadata") return { what, how };
  const [a, b] = [await first?.describe?.(), await second?.describe?.()];
  return { what, how, changes: changesBetween(a ?? [], b ?? []) };
}

/** Each format has its own checksums, so most parts can be compared only within one. */
function comparableKinds(a: Input, b: Input, summaries: FileSummary[], coverage: Coverage) {
  const { leftOut, isRequantized } = coverage;
  // One HDF5 file may be a whole model, and the other only its weights.
  const haveOneConfig = (a.file.config === undefined) !== (b.file.config === undefined);
  if (isRequantized || (haveOneConfig && a.file.format === "hdf5")) return new Set<string>();
  const kinds = summaries
    .flatMap(({ unlisted }) => unlisted.map(({ what }) => what))
    .filter((what) => a.settings.hasOptimizer || what !== OPTIMIZER_SETTINGS);
  const haveRecords = summaries.every(({ records }) => records !== undefined);
  if (a.file.format === b.file.format || (haveRecords && !leftOut)) return new Set(kinds);
  const haveSignatures = [a, b].every(({ file }) => HAS_SIGNATURE_DEFS.includes(file.format));
  return new Set(haveSignatures && !leftOut ? ["signatures"] : []);
}

/** Such as "2 tensors besides the weights, the operations of model, and its assets". */
function describeLeft(title: string, tensors: number, kinds: string[], { skipped }: FileSummary) {
  const [kind, ...otherKinds] = kinds;
  const parts = [
    ...(tensors > 0 ? [`${plural(tensors, "tensor")} besides the weights`] : []),
    ...(kind === undefined ? [] : [`the ${kind}`]),
  ];
  const others = otherKinds.length > 0 ? `, and its ${listed(otherKinds)}` : "";
  const files = skipped.map(({ file }) => file);
  return [
    ...(parts.length > 0 ? [`${parts.join(", ")} of ${title}${others}`] : []),
    ...(files.length > 0
      ? [`${plural(files.length, "other file")} of ${title}: ${someOf(files)}`]
      : []),
  ];
}

/** For after the pairs, where all of both files was meant. */
export async function compareRest(a: Input, b: Input, coverage: Coverage): Promise<Rest> {
  const [first, second] = [await a.summary(), await b.summary()];
  const differing: Rest["differing"] = [];
  if (!first || !second) return { differing, notCompared: [], unread: [] };

  if (a.file.format !== b.file.format && coverage.pairs === 0) {
    differing.push({ what: "format", how: `${a.file.format} against ${b.file.format}` });
  }
  // A log has a record of its own for each time that it was started.
  const haveRecords = first.records !== undefined && second.records !== undefined;
  if (haveRecords && first.records !== second.records && !coverage.isLog) {
    differing.push({ what: "records", how: `${first.records} against ${second.records}` });
  }
  const comparable = comparableKinds(a, b, [first, second], coverage);
  for (const what of comparable) {
    const parts = [first, second].map(({ unlisted }) =>
      unlisted.find((part) => part.what === what),
    );
    const found = await compareKind(what, ...parts);
    if (found) differing.push(found);
  }

  const notCompared = [first, second].flatMap((summary, side) => {
    const kinds = summary.unlisted.map(({ what }) => what).filter((what) => !comparable.has(what));
    return describeLeft((side === 0 ? a : b).title, coverage.leftOut?.[side] ?? 0, kinds, summary);
  });
  if (coverage.skipsObjectGraph) notCompared.push("the object graph, but for its names");
  const unread = [first, second].flatMap(({ unread = [] }, side) =>
    unread.map((part) => `${part} of ${(side === 0 ? a : b).title}`),
  );
  return { differing, notCompared, unread };
}
