import type { Entry } from "../../entry/files.js";
import { dtypeInfo, type Tensor, TensorProtoError } from "../../entry/index.js";
import { isAllFinite } from "../../ops/values.js";
import { isConstant, isMeant } from "../../models/constants.js";
import { type Screen } from "../../files/listing/findings.js";
import { defineCommand } from "../command.js";
import { entryJson, labelOf } from "../entries.js";
import { Input } from "../input.js";
import { printDocument } from "../json.js";
import { CHOOSING, entryFilter, flag } from "../options.js";
import { summaryJson, summaryLines } from "../overview.js";
import { oneAhead } from "../read-ahead.js";
import { type Figures, figuresOf } from "../statistics.js";
import { print } from "../terminal.js";
import { plural } from "../../present/words.js";

type Problem = { error: string } | { nans: number; infinities: number };

function canBeInfinite({ dtype }: Entry): boolean {
  return dtype !== null && ["float", "complex"].includes(dtypeInfo(dtype).kind);
}

/** Undefined for a tensor that is finite. The statistics are worked out only for another. */
function faultyFigures(entry: Entry, tensor: Tensor): Figures | undefined {
  return canBeInfinite(entry) && !isAllFinite(tensor) ? figuresOf(tensor) : undefined;
}

interface Tally extends Screen {
  checked: number;
  bad: number;
  /** The constants whose infinities are part of a graph's working. */
  meant: number;
}

async function* problemsIn(input: Input, tally: Tally): AsyncGenerator<[Entry, Problem]> {
  const constants: [Entry, Figures][] = [];
  const filesWithVariables = new Set<string | undefined>();
  const note = (entry: Entry, problem: Problem): [Entry, Problem] => {
    tally.bad++;
    // A closed pipe ends the command with this status.
    process.exitCode = 1;
    return [entry, problem];
  };
  for await (const entry of oneAhead(input.entriesToRead(), (each) => input.ahead.start(each))) {
    tally.checked++;
    if (entry.source === "variable") filesWithVariables.add(entry.file);
    const read = await input.read(entry, (tensor) => faultyFigures(entry, tensor));
    if (read instanceof TensorProtoError) yield note(entry, { error: read.message });
    else if (read && isConstant(entry)) constants.push([entry, read]);
    else if (read) yield note(entry, { nans: read.nans, infinities: read.infinities });
  }
  tally.checked += tally.cleared;
  // Only now is it known whether a graph has its weights elsewhere.
  for (const [entry, figures] of constants) {
    if (isMeant(entry, figures, filesWithVariables.has(entry.file))) tally.meant++;
    else yield note(entry, { nans: figures.nans, infinities: figures.infinities });
  }
}

async function checkInput(input: Input, tally: Tally, isJson = false): Promise<number> {
  const problems = problemsIn(input, tally);
  const isSound = (): boolean => tally.bad === 0 && !input.hasFaults;

  if (isJson) {
    const items = (async function* () {
      for await (const [entry, problem] of problems) yield { ...entryJson(entry), ...problem };
    })();
    const tail = async (): Promise<object> => ({
      checked: tally.checked,
      bad: tally.bad,
      ok: isSound(),
      infiniteConstants: tally.meant || undefined,
      ...summaryJson(await input.summary()),
    });
    await printDocument({ format: input.file.format }, items, tail);
    return isSound() ? 0 : 1;
  }
  for await (const [entry, problem] of problems) {
    if ("error" in problem) continue;
    const counts = `${problem.nans} NaN, ${problem.infinities} infinite`;
    await print([labelOf(entry), counts].filter(Boolean).join(": "));
  }
  const summary = await input.summary();
  for (const line of summaryLines(summary && { ...summary, unlisted: [] })) await print(line);
  const { checked, bad, meant } = tally;
  if (meant > 0)
    await print(`a graph has ${plural(meant, "constant")} with NaN or infinity, which is no fault`);
  await print(
    isSound()
      ? `ok: no damage, NaN or infinity in ${plural(checked, "tensor")}`
      : `bad: ${bad} of ${plural(checked, "tensor")}`,
  );
  return isSound() ? 0 : 1;
}

export const check = defineCommand({
  usage: "check FILE...",
  summary: "verify checksums; find NaN and infinities",
  operands: [1, Infinity],
  options: { ...CHOOSING, json: flag },
  run(paths, options) {
    const tally = { checked: 0, cleared: 0, bad: 0, meant: 0 };
    // Only an entry can be chosen.
    const isChosen = Object.keys(entryFilter(options)).length > 0 || options.weights;
    const opening = { isWhole: true, screen: isChosen ? undefined : tally };
    return Input.use(paths, options, (input) => checkInput(input, tally, options.json), opening);
  },
});
