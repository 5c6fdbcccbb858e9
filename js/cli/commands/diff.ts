import { existsSync, statSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import { isSameShape } from "../../base/arrays.js";
import type { Entry } from "../../entry/files.js";
import { type Tensor, TensorProtoError } from "../../entry/index.js";
import { defineCommand } from "../command.js";
import { entryJson } from "../entries.js";
import { UsageError } from "../failure.js";
import { Input, isStandardInput } from "../input.js";
import { printDocument } from "../json.js";
import { Matching } from "../matching.js";
import { flag, READING, type ReadingOptions, text, toleranceOption } from "../options.js";
import { compareRest, type Rest } from "../other-parts.js";
import type { Pair } from "../entry-pairs.js";
import { doubtJson, positionsJson } from "../positions.js";
import { oneAhead } from "../read-ahead.js";
import { judge, judgeWeights, type Leniency, type Verdict } from "../verdict.js";
import { shapeInModel, standsFor } from "../../models/pairing/candidate.js";
import { DiffReport } from "../diff-report.js";
import { plural } from "../../present/words.js";

/** A file may store a weight with more axes of size 1 than it has in Keras, or quantized as a matrix. */
function asInModel(entry: Entry, tensor: Tensor, other: Tensor): Tensor {
  const has = (shape: number[] | undefined): boolean =>
    shape !== undefined && isSameShape(tensor.shape, shape);
  if (has(entry.dequantized?.shape) && standsFor(entry, other.shape))
    return { ...tensor, shape: other.shape };
  return has(entry.shape) ? { ...tensor, shape: [...shapeInModel(entry)] } : tensor;
}

async function judgePair(
  { a, b, weights }: Matching,
  [first, second]: Pair,
  leniency: Leniency,
): Promise<Verdict> {
  if (!second) return { status: "only-in-a", reason: `only in ${a.title}` };
  if (!first) return { status: "only-in-b", reason: `only in ${b.title}` };
  // A tensor that was read ahead lasts only as long as its use.
  const verdict = await a.read(first, (left) =>
    b.read(second, (right) =>
      weights.has(first)
        ? judgeWeights(asInModel(first, left, right), asInModel(second, right, left), leniency)
        : judge(left, right, leniency),
    ),
  );
  // A second copy is listed with its original's checksum, so it can differ only by damage.
  for (const [input, entry] of [
    [a, first],
    [b, second],
  ] as const) {
    for (const copy of weights.get(entry)?.copies ?? []) await input.read(copy, () => undefined);
  }
  if (verdict instanceof TensorProtoError) return { status: "unreadable", reason: verdict.message };
  const areScaledAlike = isDeepStrictEqual(first.quantization, second.quantization);
  const areBothScaled = first.quantization && second.quantization && !a.settings.dequantize;
  if (verdict.status !== "same" || areScaledAlike || !areBothScaled) return verdict;
  return { ...verdict, status: "different", reason: "other scales or zero points" };
}

/** Starts to read a pair, while the one before it is compared. */
function startReading(a: Input, b: Input, [first, second]: Pair): boolean {
  if (!first || !second || first.error) return false;
  return [a.ahead.start(first), b.ahead.start(second)].includes(true);
}

const orNothing = <Item>(items: Item[]): Item[] | undefined =>
  items.length > 0 ? items : undefined;

interface Form {
  json?: boolean;
  full?: boolean;
}

async function diffInputs(matching: Matching, leniency: Leniency, form: Form): Promise<number> {
  const { a, b, name } = matching;
  let compared = 0;
  let differing = 0;
  let unreadable = 0;
  let rest: Rest = { differing: [], notCompared: [], unread: [] };
  const exitStatus = (): number => {
    if (a.hasFaults || b.hasFaults) return 2;
    if (differing + rest.differing.length > 0) return 1;
    return rest.unread.length > 0 ? 2 : 0;
  };

  async function* differences(): AsyncGenerator<[Entry, Verdict]> {
    for await (const pair of oneAhead(matching.pairs(), (next) => startReading(a, b, next))) {
      const verdict = await judgePair(matching, pair, leniency);
      compared++;
      if (verdict.status === "same") continue;
      differing++;
      if (verdict.status === "unreadable") unreadable++;
      // A closed pipe ends the command with this status.
      process.exitCode = exitStatus();
      yield [pair[0] ?? pair[1], verdict];
    }
    compared += a.screen.cleared;
    // Where only some tensors are meant, nothing else is looked at.
    if (name === undefined && !a.isFiltered) rest = await compareRest(a, b, matching.coverage);
  }
  async function* jsonItems(): AsyncGenerator<object> {
    for await (const [entry, verdict] of differences()) yield { ...entryJson(entry), ...verdict };
  }

  if (form.json) {
    await printDocument({}, jsonItems(), () => ({
      otherDifferences: rest.differing.map(({ what }) => what),
      notCompared: orNothing(rest.notCompared),
      changes: orNothing(
        rest.differing.flatMap(({ what, changes = [] }) =>
          changes.map((each) => ({ what, ...each })),
        ),
      ),
      unread: orNothing(rest.unread),
      pairedByPosition: positionsJson(matching.pairing?.byPosition ?? []),
      notPaired: orNothing(matching.pairing?.doubts.map(doubtJson) ?? []),
      compared,
      differing,
      equal: exitStatus() === 0,
    }));
    return exitStatus();
  }
  const report = new DiffReport(matching, form.full ?? false);
  for await (const [entry, verdict] of differences()) await report.add(entry, verdict);
  const others =
    rest.differing.length > 0 ? `, and ${plural(rest.differing.length, "other part")}` : "";
  const tensors = plural(compared, "tensor");
  const isDifferent = differing - unreadable + rest.differing.length > 0;
  let verdict = `same: ${tensors} compared`;
  if (isDifferent) verdict = `different: ${differing} of ${tensors}${others}`;
  else if (exitStatus() !== 0)
    verdict = `unknown: no difference in ${tensors}, but not all could be read`;
  await report.finish(rest, verdict);
  return exitStatus();
}

const isFolder = (operand: string): boolean =>
  existsSync(operand) && statSync(operand).isDirectory();

/** Two folders are compared whole. But if one is just a model, it meets the other's model. */
async function useBoth(
  [pathA, pathB]: [string, string],
  options: ReadingOptions,
  isWhole: boolean,
  use: (a: Input, b: Input) => Promise<number>,
): Promise<number> {
  const useIfAlike = async (a: Input, b: Input): Promise<number | undefined> => {
    const areAlike = (a.file.format === "folder") === (b.file.format === "folder");
    if (areAlike || !isWhole) return use(a, b);
    // They are given again when the folders are next opened.
    for (const { warnings } of [a, b]) warnings.drop();
    return undefined;
  };
  const withA = (a: Input): Promise<number | undefined> =>
    Input.use(pathB, options, (b) => useIfAlike(a, b), { isWhole });
  const status = await Input.use(pathA, options, withA, { isWhole });
  return status ?? useBoth([pathA, pathB], options, false, use);
}

export const diff = defineCommand({
  usage: "diff A B [NAME]",
  summary: "compare two files, models or folders",
  operands: [2, 3],
  options: {
    ...READING,
    json: flag,
    rtol: text,
    atol: text,
    "any-dtype": flag,
    "by-position": flag,
    full: flag,
  },
  help: `\
  --rtol X, --atol X  values match if |a - b| <= atol + rtol * |b|. Default 0
  --any-dtype         compare numbers by value alone, as after convert --dtype
  --by-position       pair weights in order where nothing else shows which is which
  --full              list every difference, the optimizer's state too`,
  troubleStatus: 2,
  run([pathA = "", pathB = "", name], options) {
    if (isStandardInput(pathA) && isStandardInput(pathB))
      throw new UsageError("only one file can be standard input");
    const leniency = {
      rtol: toleranceOption(options, "rtol"),
      atol: toleranceOption(options, "atol"),
      anyDType: options["any-dtype"] ?? false,
    };
    const isWhole = name === undefined && !options.weights && [pathA, pathB].every(isFolder);
    return useBoth([pathA, pathB], options, isWhole, (a, b) =>
      diffInputs(
        new Matching(a, b, name, { byPosition: options["by-position"] }),
        leniency,
        options,
      ),
    );
  },
});
