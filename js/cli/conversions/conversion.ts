// What the ways of `convert` share.
import { relative, sep } from "node:path";
import type { Entry } from "../../entry/files.js";
import { NewFolders } from "../../io/new-folders.js";
import { absolutePath } from "../../io/node.js";
import { isWriteError, writeWhole } from "../../io/output.js";
import { passedOver } from "../../io/inventory.js";
import { distinguishing } from "../entries.js";
import { about, Failure, UsageError } from "../failure.js";
import { Input } from "../input.js";
import { flag, type OptionsOf, READING, text } from "../options.js";
import { refuseOverwriting } from "../overwrite.js";
import { complain, writeRaw } from "../terminal.js";
import { escapeControls } from "../../base/errors.js";

export const DATA_SET_OPTIONS = {
  split: text,
  shards: text,
  flat: flag,
  features: text,
  columns: text,
} as const;

export const CONVERTING = {
  ...READING,
  ...DATA_SET_OPTIONS,
  to: text,
  output: { ...text, short: "o" },
  storage: text,
  dtype: text,
} as const;

export interface OutputType {
  /** What `--to` takes. */
  name: string;
  extensions: readonly string[];
  isText?: boolean;
  /** Whether it takes `--storage`. */
  isProto?: boolean;
}

export interface Job {
  /** The FILE operand. */
  path: string;
  name: string | undefined;
  /** A path, or `-`. It is known not to be a file of the input. */
  output: string;
  /** `name` is OUT instead if the file's only tensor has no name. `useInput` settles that. */
  mayBeOutput?: boolean;
  type: OutputType;
  options: OptionsOf<typeof CONVERTING>;
}

export interface Conversion {
  types: readonly OutputType[];
  /** Whether it writes all of FILE, so that a lone word after that is OUT and not a NAME. */
  isWhole?: boolean;
  /** Whether it takes any of DATA_SET_OPTIONS. */
  takesDataSets?: boolean;
  /** Gives the exit status. */
  run(job: Job): Promise<number>;
}

/** The first of DATA_SET_OPTIONS that was given. */
export const dataSetOptionOf = ({ options }: Job): string | undefined =>
  Object.keys(DATA_SET_OPTIONS).find((name) => name in options);

/** Names OUT in an error from writing it, and leaves any other as it is. */
export function aboutOutput(output: string, error: unknown): unknown {
  return isWriteError(error) ? about(`cannot write ${output}`, error.cause) : error;
}

/** Makes the folders above OUT. Those that a failure leaves empty are removed again. */
function makeFolderOf(output: string): void {
  const folders = new NewFolders();
  process.once("exit", () => folders.remove());
  try {
    folders.makeFor(absolutePath(output));
  } catch (error) {
    throw aboutOutput(output, error);
  }
}

export async function checkOutput({ path, output, type }: Job): Promise<void> {
  if (output === "-" && process.stdout.isTTY && !type.isText) {
    throw new UsageError(
      `${type.name} is binary; give an output file, or redirect standard output`,
    );
  }
  await refuseOverwriting(path, [output]);
  if (output !== "-") makeFolderOf(output);
}

/** An earlier output in a model's folder is no file that the user would want to have read. */
async function disregardOutput(input: Input, { path, name, output }: Job): Promise<void> {
  const own = relative(path, output).replaceAll(sep, "/");
  if (name === undefined || own.startsWith("..") || input.file.format === "folder") return;
  const others = (await input.summary())?.skipped.filter(({ file }) => file !== own) ?? [];
  if (others.length > 0) input.warnings.warn(passedOver("SKIPPED_FILE", others));
}

/** Opens FILE, and gives `use` the job with its NAME and OUT settled. */
export function useInput(
  job: Job,
  use: (input: Input, job: Job) => Promise<number>,
): Promise<number> {
  return Input.use(job.path, job.options, async (input) => {
    await disregardOutput(input, job);
    if (!job.mayBeOutput) return use(input, job);
    const isOutput = (await input.loneEntry())?.name === "";
    const settled = isOutput ? { ...job, name: undefined, output: job.name as string } : job;
    await checkOutput(settled);
    return use(input, settled);
  });
}

type Piece = string | Uint8Array;

/** Writes to standard output, or to a file that appears whole or not at all. */
export async function writeOutput(
  output: string,
  pieces: Iterable<Piece> | AsyncIterable<Piece>,
): Promise<void> {
  if (output !== "-") {
    return writeWhole(output, pieces).catch((error: unknown) => {
      throw aboutOutput(output, error);
    });
  }
  for await (const piece of pieces) {
    const isShown = process.stdout.isTTY && typeof piece === "string";
    await writeRaw(isShown ? escapeControls(piece, { keep: "\n" }) : piece);
  }
}

/** The first entries that the options choose, up to two. */
export async function firstEntries(input: Input, name: string | undefined): Promise<Entry[]> {
  const found: Entry[] = [];
  try {
    for await (const entry of input.entries(name)) if (found.push(entry) > 1) break;
  } catch (error) {
    // A file that is still being written ends in a cut, which does not spoil what came before.
    if (found.length === 0 || !(error instanceof Failure)) throw error;
    await complain(`warning: ${error.message}`);
  }
  return found;
}

export function foundSeveral(input: Input, first: Entry, second: Entry): Failure {
  const ways = first.name === second.name ? distinguishing(first, second) : ["its NAME"];
  const whole = first.record === undefined ? ", or write them all, as with --to safetensors" : "";
  return new Failure(
    `${input.title}: expected one tensor to convert, found several; choose one by ${ways.join(" or ")} (tensorproto ls lists them)${whole}`,
  );
}

export function theOnlyOne(input: Input, [first, second]: Entry[]): Entry {
  if (!first) throw new Failure(`${input.title}: expected a tensor to convert, found none`);
  if (second) throw foundSeveral(input, first, second);
  return first;
}
