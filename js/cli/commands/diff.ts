import { existsSync, statSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import type { Entry } from "../../entry/files.js";
import { TensorProtoError } from "../../entry/index.js";
import { defineCommand } from "../command.js";
import { entryJson, labelOf } from "../entries.js";
import { UsageError } from "../failure.js";
import { Input, isStandardInput } from "../input.js";
import { printDocument } from "../json.js";
import { Matching } from "../matching.js";
import { flag, READING, type ReadingOptions, text, toleranceOption } from "../options.js";
import { compareRest, type Rest } from "../other-parts.js";
import type { Pair } from "../entry-pairs.js";
import { positionsJson } from "../positions.js";
import { oneAhead } from "../read-ahead.js";
import { print } from "../terminal.js";
import { judge, type Leniency, type Verdict } from "../verdict.js";
import { positionLines } from "../../present/pairing.js";
import { oneLine, plural } from "../../present/words.js";

async function judgePair(
  a: Input,
  b: Input,
  [first, second]: Pair,
  leniency: Leniency,
): Promise<Verdict> {
  if (!second) return { status: "only-in-a", reason: `only in ${a.title}` };
  if (!first) return { status: "only-in-b", reason: `only in ${b.title}` };
  // A tensor that was read ahead lasts only as long as its use.
  const verdict = await a.read(first, (left) =>
    b.read(second, (right) => judge(left, right, leniency)),
  );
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

async function diffInputs(
  a: Input,
  b: Input,
  name: string | undefined,
  leniency: Leniency,
  isJson = false,
): Promise<number> {
  const matching = new Matching(a, b, name);
  let compared = 0;
  let differing = 0;
  let rest: Rest = { differing: [], notCompared: [] };
  const exitStatus = (): number => {
    if (a.hasFaults || b.hasFaults) return 2;
    return differing + rest.differing.length > 0 ? 1 : 0;
  };

  async function* differences(): AsyncGenerator<[Entry, Verdict]> {
    for await (const pair of oneAhead(matching.pairs(), (next) => startReading(a, b, next))) {
      const verdict = await judgePair(a, b, pair, leniency);
      compared++;
      if (verdict.status === "same") continue;
      differing++;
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

  if (isJson) {
    await printDocument({}, jsonItems(), () => ({
      otherDifferences: rest.differing.map(({ what }) => what),
      notCompared: rest.notCompared.length > 0 ? rest.notCompared : undefined,
      pairedByPosition: positionsJson(matching.byPosition),
      compared,
      differing,
      equal: exitStatus() === 0,
    }));
    return exitStatus();
  }
  for await (const [entry, { status, reason = "" }] of differences()) {
    if (status === "unreadable") continue;
    await print([labelOf(entry), oneLine(reason)].filter(Boolean).join(": "));
  }
  for (const { what, how = "not the same" } of rest.differing)
    await print(oneLine(`${what}: ${how}`));
  for (const line of positionLines(matching.byPosition)) await print(line);
  if (rest.notCompared.length > 0)
    await print(oneLine(`not compared: ${rest.notCompared.join("; ")}`));
  const others =
    rest.differing.length > 0 ? `, and ${plural(rest.differing.length, "other part")}` : "";
  await print(
    exitStatus() === 0
      ? `same: ${plural(compared, "tensor")} compared`
      : `different: ${differing} of ${plural(compared, "tensor")}${others}`,
  );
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
  options: { ...READING, json: flag, rtol: text, atol: text, "any-dtype": flag },
  help: `\
  --rtol X, --atol X  values match if |a - b| <= atol + rtol * |b|. Default 0
  --any-dtype         compare numbers by value alone, as after convert --dtype`,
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
      diffInputs(a, b, name, leniency, options.json),
    );
  },
});
