// What the conversions of data sets share.
import { createWriteStream, createReadStream } from "node:fs";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import type { FileSource } from "../../entry/files.js";
import { shardPaths } from "../../records/writer.js";
import type { OnWarning } from "../../base/warnings.js";
import { ColumnChoice } from "../../tables/index.js";
import { readingPastDamage } from "../damage.js";
import { UsageError } from "../failure.js";
import { isPipe, isStandardInput, sourceOf } from "../input.js";
import { integerOption } from "../options.js";
import { refuseOverwriting } from "../overwrite.js";
import type { Job } from "./conversion.js";

const MAX_SHARDS = 4096;

/** Refuses a NAME, and any option but those `taken`. It reports the warnings of `convert`. */
export function convertingDataSet(
  { path, name, type, options }: Job,
  taken: readonly (keyof Job["options"])[],
  convert: (onWarning: OnWarning) => Promise<void>,
): Promise<number> {
  const stray = Object.keys(options).find((option) => !["to", "output", ...taken].includes(option));
  if (name !== undefined) throw new UsageError(`${type.name} takes every record whole, so no NAME`);
  if (stray !== undefined) {
    throw new UsageError(`--${stray} does not go with a data set to ${type.name}`);
  }
  return readingPastDamage([path], (_, onWarning) => convert(onWarning));
}

/** The files that `--shards` asks for, none of which is a file of the input. */
export async function shardsOf({ path, output, options }: Job): Promise<string[] | undefined> {
  const count = integerOption(options, "shards", 1, MAX_SHARDS);
  if (count === undefined) return undefined;
  if (output === "-") throw new UsageError("--shards needs an output file to name them after");
  const paths = shardPaths(output, count);
  await refuseOverwriting(path, paths);
  return paths;
}

export function columnChoiceOf({ options: { columns } }: Job): ColumnChoice | undefined {
  return columns === undefined ? undefined : new ColumnChoice(columns.split(","));
}

/** Gives `use` a source that can be read twice. A pipe is first copied to a temporary file. */
export async function readingTwice(
  path: string,
  use: (source: FileSource) => Promise<void>,
): Promise<void> {
  if (!isPipe(path)) return use(sourceOf([path]));
  const folder = await mkdtemp(join(tmpdir(), "tensorproto-"));
  try {
    const copy = join(folder, "input");
    const pipe = isStandardInput(path) ? process.stdin : createReadStream(path);
    await pipeline(pipe, createWriteStream(copy));
    await use(copy);
  } finally {
    await rm(folder, { recursive: true });
  }
}
