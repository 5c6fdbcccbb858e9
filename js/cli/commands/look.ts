// A FILE with no command before it gets an answer that fits a screen: what is this file?
import type { TensorProtoError } from "../../entry/index.js";
import { isLogOrDataSet, synopsisOf } from "../../present/synopsis/index.js";
import type { Synopsis, SynopsisOptions } from "../../present/synopsis/types.js";
import { oneLine } from "../../present/words.js";
import { defineCommand } from "../command.js";
import { aboutFiles } from "../damage.js";
import { Input } from "../input.js";
import { noteLines, summaryLines } from "../overview.js";
import { screenOf, tensorOnScreen } from "../screen.js";
import { complain, print } from "../terminal.js";
import { list } from "./ls.js";
import { SHOWING, showTensors } from "./show.js";

/** Damage in more places than this would push the answer off the screen. */
const MAX_FAULTS = 5;
/** For more tensors than this, a list is a better next step than all their values. */
const MAX_SHOWN_TENSORS = 10;

/** A command line that the user can paste into a shell. */
function commandLine(command: string, { title }: Input, ...options: string[]): string {
  const path = title === "standard input" ? "-" : title;
  const quoted = (word: string): string =>
    /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
  return oneLine(["tensorproto", command, path, ...options].map(quoted).join(" "));
}

const NEXT: Record<Synopsis["kind"], [shows: string, command: string, ...options: string[]]> = {
  "data set": ["More records", "records", "--limit", "10"],
  log: ["Every point", "scalars"],
  model: ["Every tensor", "ls"],
  folder: ["Every tensor", "ls"],
  tensors: ["The values", "show"],
};

function endingOf({ kind, split, sections: [first] }: Synopsis, input: Input): string {
  const lacksScalars = kind === "log" && first?.rows.length === 0;
  const isLong = kind === "tensors" && (first?.total ?? 0) > MAX_SHOWN_TENSORS;
  const [shows, command, ...options] = NEXT[lacksScalars || isLong ? "model" : kind];
  if (split !== undefined) options.push("--split", split);
  return `${shows}: ${commandLine(command, input, ...options)}`;
}

async function printSynopsis(input: Input): Promise<void> {
  const { file, source, operands, warnings } = input;
  const faults = new Map<string, () => Promise<void>>();
  const onDamage: SynopsisOptions["onDamage"] = (error, entry) => {
    input.hasFaults = true;
    if (faults.size > MAX_FAULTS || faults.has(error.message)) return;
    faults.set(error.message, () => (entry ? input.report(entry, error) : complainOf(error)));
  };
  const complainOf = (error: TensorProtoError): Promise<void> =>
    complain((aboutFiles(operands, error) as Error).message);
  const synopsis = await synopsisOf(file, source, { onDamage, onWarning: warnings.onWarning });
  const isListed = synopsis.kind === "model" || synopsis.kind === "tensors";
  if (isListed) {
    const summary = input.hasFaults ? undefined : await input.summary();
    // A model's operations and the like are for `ls` to count.
    const besides = synopsis.kind === "model" && summary ? { ...summary, unlisted: [] } : summary;
    const readable = Object.entries(file.metadata).filter(
      ([, value]) => !value.startsWith("base64:"),
    );
    const notes = noteLines({ ...file, metadata: Object.fromEntries(readable) });
    synopsis.facts.push(...summaryLines(besides), ...notes);
  }
  // The synopsis names the splits, so nobody takes them for one data set.
  if (synopsis.split !== undefined) warnings.drop("AMBIGUOUS_SOURCE");
  await print(screenOf(synopsis, [endingOf(synopsis, input)]).join("\n"));
  for (const report of [...faults.values()].slice(0, MAX_FAULTS)) await report();
  if (faults.size > MAX_FAULTS)
    await complain(`there is more damage: ${commandLine("check", input)}`);
}

async function printLoneTensor(input: Input): Promise<void> {
  let isWhole = true;
  await showTensors(input, undefined, {}, (tensor) => {
    const shown = tensorOnScreen(tensor);
    isWhole = shown.isWhole;
    return shown.text;
  });
  if (!isWhole) await print(`\nEvery value: ${commandLine("show", input, "--full")}`);
}

async function holdsLoneTensor(input: Input): Promise<boolean> {
  const { format, metaGraphs } = input.file;
  if (metaGraphs.length > 0 || isLogOrDataSet(format)) return false;
  return (await input.loneEntry()) !== undefined;
}

export const look = defineCommand({
  usage: "FILE [NAME]",
  summary: "say what a file is, or print a lone or named tensor",
  operands: [1, 2],
  options: SHOWING,
  run([path = "", name], options) {
    const use = async (input: Input): Promise<number> => {
      const isAboutValues = name !== undefined || options.slice !== undefined || options.full;
      const isPlain = !options.json && !input.isFiltered && input.settings.hasOptimizer;
      if (isAboutValues) await showTensors(input, name, options);
      else if (isPlain)
        await ((await holdsLoneTensor(input)) ? printLoneTensor : printSynopsis)(input);
      else if (input.file.metaGraphs.length === 0 && (await input.loneEntry()))
        await showTensors(input, name, options);
      else await list(input, undefined, options);
      return input.exitStatus;
    };
    return Input.use(path, options, use, { isReadAgain: true });
  },
});
