import type { Entry } from "../../files/index.js";
import { dtypeInfo, TensorProtoError } from "../../index.js";
import { defineCommand } from "../command.js";
import { entryJson, labelOf } from "../entries.js";
import { Input } from "../input.js";
import { printDocument } from "../json.js";
import { CHOOSING, flag } from "../options.js";
import { summaryJson, summaryLines } from "../overview.js";
import { figuresOf } from "../statistics.js";
import { print } from "../terminal.js";
import { plural } from "../words.js";

type Problem = { error: string } | { nans: number; infinities: number };

function canBeInfinite({ dtype }: Entry): boolean {
  return dtype !== null && ["float", "complex"].includes(dtypeInfo(dtype).kind);
}

async function problemOf(input: Input, entry: Entry): Promise<Problem | undefined> {
  // Listing a feature has checked its record's checksum, and its values.
  if (entry.source === "feature" && !entry.error && !canBeInfinite(entry)) return undefined;
  const read = await input.read(entry, (tensor) =>
    canBeInfinite(entry) ? figuresOf(tensor) : undefined,
  );
  if (read instanceof TensorProtoError) return { error: read.message };
  const { nans = 0, infinities = 0 } = read ?? {};
  return nans + infinities > 0 ? { nans, infinities } : undefined;
}

async function checkInput(input: Input, isJson = false): Promise<number> {
  let checked = 0;
  let bad = 0;
  async function* problems(): AsyncGenerator<[Entry, Problem]> {
    for await (const entry of input.entriesToRead()) {
      checked++;
      const problem = await problemOf(input, entry);
      if (!problem) continue;
      bad++;
      // A closed pipe ends the command with this status.
      process.exitCode = 1;
      yield [entry, problem];
    }
  }
  const isSound = (): boolean => bad === 0 && !input.hasFaults;

  if (isJson) {
    const items = (async function* () {
      for await (const [entry, problem] of problems()) yield { ...entryJson(entry), ...problem };
    })();
    const tail = async (): Promise<object> => ({
      checked,
      bad,
      ok: isSound(),
      ...summaryJson(await input.summary()),
    });
    await printDocument({ format: input.file.format }, items, tail);
    return isSound() ? 0 : 1;
  }
  for await (const [entry, problem] of problems()) {
    if ("error" in problem) continue;
    const counts = `${problem.nans} NaN, ${problem.infinities} infinite`;
    await print([labelOf(entry), counts].filter(Boolean).join(": "));
  }
  const summary = await input.summary();
  for (const line of summaryLines(summary && { ...summary, unlisted: [] })) await print(line);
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
  run: (paths, options) =>
    Input.use(paths, options, (input) => checkInput(input, options.json), { isWhole: true }),
});
