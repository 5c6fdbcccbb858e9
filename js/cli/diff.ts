import { isDeepStrictEqual } from "node:util";
import type { Entry, TensorFile } from "../files/index.js";
import {
  compare,
  type Comparison,
  type Tensor,
  TensorProtoError,
  type Tolerance,
} from "../index.js";
import { type Options, toleranceOption } from "./arguments.js";
import { entryJson, labelOf } from "./entries.js";
import { UsageError } from "./failure.js";
import { Input } from "./input.js";
import { printDocument } from "./json.js";
import { type Pair, pairs } from "./pairs.js";
import { oneLine, print } from "./terminal.js";
import { plural, rounded, shapeText } from "./words.js";

interface Verdict {
  status: "same" | "different" | "only-in-a" | "only-in-b" | "unreadable";
  reason?: string;
  comparison?: Comparison;
}

function valuesReason(comparison: Comparison, isNumeric: boolean): string {
  const { count, mismatches, firstMismatch, maxError, maxErrorAt, maxRelativeError } = comparison;
  const counted = `${mismatches} of ${plural(count, "value")} ${mismatches === 1 ? "differs" : "differ"}, first at ${shapeText(firstMismatch)}`;
  if (!isNumeric) return counted;
  return `${counted}; largest error ${rounded(maxError)} at ${shapeText(maxErrorAt)}, largest relative error ${rounded(maxRelativeError)}`;
}

function judge(a: Tensor, b: Tensor, tolerance: Tolerance): Verdict {
  const reasons = [];
  const isNumeric = !Array.isArray(a.data) && !Array.isArray(b.data);
  let comparison: Comparison | undefined;
  if (a.dtype !== b.dtype) reasons.push(`dtype ${a.dtype} against ${b.dtype}`);
  if (!isDeepStrictEqual(a.shape, b.shape)) {
    reasons.push(`shape ${shapeText(a.shape)} against ${shapeText(b.shape)}`);
  } else if (isNumeric || a.dtype === b.dtype) {
    comparison = compare(a, b, tolerance);
    if (comparison.mismatches > 0) reasons.push(valuesReason(comparison, isNumeric));
  }
  return {
    status: reasons.length > 0 ? "different" : "same",
    reason: reasons.join("; ") || undefined,
    comparison,
  };
}

/** What both files state besides tensors. A checkpoint may be set against its SavedModel. */
function otherDifferences(a: TensorFile, b: TensorFile): string[] {
  const signatures = ({ metaGraphs }: TensorFile): unknown[] =>
    metaGraphs.map(({ tags, signatures }) => [tags, signatures]);
  const hasSignatures = a.metaGraphs.length > 0 && b.metaGraphs.length > 0;
  return Object.entries({
    signatures: !hasSignatures || isDeepStrictEqual(signatures(a), signatures(b)),
    TensorInfo: isDeepStrictEqual(a.tensorInfo, b.tensorInfo),
    slice: isDeepStrictEqual(a.tensorSlice, b.tensorSlice),
  }).flatMap(([what, isSame]) => (isSame ? [] : [what]));
}

/** A file's only tensor is compared whatever its name, so that an export can be checked. */
async function* matched(a: Input, b: Input, name: string | undefined): AsyncGenerator<Pair> {
  const [loneA, loneB] = [await a.loneEntry(), await b.loneEntry()];
  if (loneA && loneB && name === undefined) {
    yield [loneA, loneB];
  } else if (loneA?.name === "" && name !== undefined) {
    for await (const entry of b.entriesToRead(name)) yield [loneA, entry];
  } else if (loneB?.name === "" && name !== undefined) {
    for await (const entry of a.entriesToRead(name)) yield [entry, loneB];
  } else {
    yield* pairs(a.entriesToRead(name), b.entriesToRead(name));
  }
}

async function judgePair(
  a: Input,
  b: Input,
  [first, second]: Pair,
  tolerance: Tolerance,
): Promise<Verdict> {
  if (!second) return { status: "only-in-a", reason: `only in ${a.title}` };
  if (!first) return { status: "only-in-b", reason: `only in ${b.title}` };
  const left = await a.read(first, (tensor) => tensor);
  const verdict =
    left instanceof TensorProtoError
      ? left
      : await b.read(second, (right) => judge(left, right, tolerance));
  return verdict instanceof TensorProtoError
    ? { status: "unreadable", reason: verdict.message }
    : verdict;
}

async function diffInputs(
  a: Input,
  b: Input,
  name: string | undefined,
  tolerance: Tolerance,
  isJson = false,
): Promise<number> {
  const others = name === undefined ? otherDifferences(a.file, b.file) : [];
  let [compared, differing] = [0, 0];
  const exitStatus = (): number =>
    a.hasFaults || b.hasFaults ? 2 : differing + others.length > 0 ? 1 : 0;

  async function* differences(): AsyncGenerator<[Entry, Verdict]> {
    for await (const pair of matched(a, b, name)) {
      const verdict = await judgePair(a, b, pair, tolerance);
      compared++;
      if (verdict.status === "same") continue;
      differing++;
      // A closed pipe ends the command with this status.
      process.exitCode = exitStatus();
      yield [pair[0] ?? pair[1], verdict];
    }
  }
  async function* jsonItems(): AsyncGenerator<object> {
    for await (const [entry, verdict] of differences()) yield { ...entryJson(entry), ...verdict };
  }

  if (isJson) {
    await printDocument({ otherDifferences: others }, jsonItems(), () => ({
      compared,
      differing,
      equal: exitStatus() === 0,
    }));
    return exitStatus();
  }
  for await (const [entry, { status, reason = "" }] of differences()) {
    if (status !== "unreadable")
      await print([labelOf(entry), oneLine(reason)].filter(Boolean).join(": "));
  }
  for (const what of others) await print(`${what}: not the same`);
  await print(
    exitStatus() === 0
      ? `same: ${plural(compared, "tensor")} compared`
      : `different: ${differing} of ${plural(compared, "tensor")}`,
  );
  return exitStatus();
}

/** Gives the exit status. */
export async function diff(
  [pathA = "", pathB = "", name]: string[],
  options: Options,
): Promise<number> {
  if (pathA === "-" && pathB === "-") throw new UsageError("only one file can be standard input");
  const tolerance = {
    rtol: toleranceOption(options, "rtol"),
    atol: toleranceOption(options, "atol"),
  };
  return Input.use(pathA, options, (a) =>
    Input.use(pathB, options, (b) => diffInputs(a, b, name, tolerance, options.json)),
  );
}
