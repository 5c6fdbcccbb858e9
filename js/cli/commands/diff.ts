import type { Entry } from "../../files/index.js";
import { TensorProtoError } from "../../index.js";
import { defineCommand } from "../command.js";
import { entryJson, labelOf } from "../entries.js";
import { UsageError } from "../failure.js";
import { Input, isStandardInput } from "../input.js";
import { printDocument } from "../json.js";
import { Matching, type Rest } from "../matching.js";
import { flag, READING, text, toleranceOption } from "../options.js";
import type { Pair } from "../entry-pairs.js";
import { oneLine, print } from "../terminal.js";
import { judge, type Leniency, type Verdict } from "../verdict.js";
import { plural } from "../words.js";

async function judgePair(
  a: Input,
  b: Input,
  [first, second]: Pair,
  leniency: Leniency,
): Promise<Verdict> {
  if (!second) return { status: "only-in-a", reason: `only in ${a.title}` };
  if (!first) return { status: "only-in-b", reason: `only in ${b.title}` };
  const left = await a.read(first, (tensor) => tensor);
  const verdict =
    left instanceof TensorProtoError
      ? left
      : await b.read(second, (right) => judge(left, right, leniency));
  return verdict instanceof TensorProtoError
    ? { status: "unreadable", reason: verdict.message }
    : verdict;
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
    for await (const pair of matching.pairs()) {
      const verdict = await judgePair(a, b, pair, leniency);
      compared++;
      if (verdict.status === "same") continue;
      differing++;
      // A closed pipe ends the command with this status.
      process.exitCode = exitStatus();
      yield [pair[0] ?? pair[1], verdict];
    }
    rest = await matching.compareRest();
  }
  async function* jsonItems(): AsyncGenerator<object> {
    for await (const [entry, verdict] of differences()) yield { ...entryJson(entry), ...verdict };
  }

  if (isJson) {
    await printDocument({}, jsonItems(), () => ({
      otherDifferences: rest.differing.map(({ what }) => what),
      notCompared: rest.notCompared.length > 0 ? rest.notCompared : undefined,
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
    return Input.use(pathA, options, (a) =>
      Input.use(pathB, options, (b) => diffInputs(a, b, name, leniency, options.json)),
    );
  },
});
