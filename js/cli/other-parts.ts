// Accounts for all that `diff` did not compare as a pair of tensors: it is compared, or named.
import type { FileSummary, TensorFile, Unlisted } from "../entry/files.js";
import { someOf } from "../io/faults.js";
import type { Input } from "./input.js";
import { listed, plural } from "../present/words.js";

/** What the pairs of tensors have covered. */
export interface Coverage {
  pairs: number;
  isLog: boolean;
  skipsObjectGraph: boolean;
  /** For models that are compared by their weights: how many tensors of each are none. */
  leftOut?: [number, number];
}

export interface Rest {
  differing: { what: string; how?: string }[];
  notCompared: string[];
}

/** These state their signatures in one way. */
const HAS_SIGNATURE_DEFS = ["saved-model", "meta-graph", "model-metadata"];

const OPTIMIZER_SETTINGS = "training settings";

function differingKeys(a: TensorFile, b: TensorFile): string | undefined {
  const keys = new Set([...Object.keys(a.metadata), ...Object.keys(b.metadata)]);
  const differing = [...keys].filter((key) => a.metadata[key] !== b.metadata[key]);
  return differing.length > 0 ? `not the same in ${someOf(differing)}` : undefined;
}

async function compareKind(what: string, first?: Unlisted, second?: Unlisted) {
  const counts = [first?.count ?? 0, second?.count ?? 0];
  if (counts[0] !== counts[1]) return { what, how: counts.join(" against ") };
  return (await first?.digest()) === (await second?.digest()) ? undefined : { what };
}

/** Each format has its own checksums, so most parts can be compared only within one. */
function comparableKinds(a: Input, b: Input, summaries: FileSummary[], { leftOut }: Coverage) {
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
  if (!first || !second) return { differing, notCompared: [] };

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
    const keys = what === "metadata" ? differingKeys(a.file, b.file) : undefined;
    if (found) differing.push(keys === undefined ? found : { what, how: keys });
  }

  const notCompared = [first, second].flatMap((summary, side) => {
    const kinds = summary.unlisted.map(({ what }) => what).filter((what) => !comparable.has(what));
    return describeLeft((side === 0 ? a : b).title, coverage.leftOut?.[side] ?? 0, kinds, summary);
  });
  if (coverage.skipsObjectGraph) notCompared.push("the object graph, but for its names");
  return { differing, notCompared };
}
