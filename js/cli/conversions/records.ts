// A TFRecord file as JSON lines, and such lines as a TFRecord file.
import { statSync } from "node:fs";
import { readJsonLines, toJsonLine } from "../../examples/index.js";
import { createRecordWriter, readRecords } from "../../files/index.js";
import { aboutFiles } from "../damage.js";
import { UsageError } from "../failure.js";
import { isStandardInput, sourceOf } from "../input.js";
import { writeRaw } from "../terminal.js";
import { aboutOutput, type Conversion, type Job, writeOutput } from "./conversion.js";

const PIECE_LENGTH = 1 << 20;

async function* linesOfRecords(path: string): AsyncGenerator<string> {
  let text = "";
  try {
    for await (const record of readRecords(sourceOf([path]))) {
      text += `${toJsonLine(record)}\n`;
      if (text.length < PIECE_LENGTH) continue;
      yield text;
      text = "";
    }
  } catch (error) {
    throw aboutFiles([path], error);
  }
  yield text;
}

/** A pipe cannot be tried first, and is taken for lines. */
async function holdsRecords(path: string): Promise<boolean> {
  if (isStandardInput(path) || statSync(path, { throwIfNoEntry: false })?.isFIFO()) return false;
  try {
    for await (const record of readRecords(sourceOf([path]))) return record !== undefined;
  } catch (error) {
    return (error as { code?: string }).code === "CHECKSUM_MISMATCH";
  }
  return false;
}

/** From JSON lines or, to join shards or change the compression, from TFRecord files. */
async function* recordsOf(path: string): AsyncGenerator<Uint8Array> {
  try {
    yield* ((await holdsRecords(path)) ? readRecords : readJsonLines)(sourceOf([path]));
  } catch (error) {
    throw aboutFiles([path], error);
  }
}

async function writeTfRecord({ path, output }: Job): Promise<void> {
  const writer = createRecordWriter(
    output === "-" ? new WritableStream({ write: writeRaw }) : output,
  );
  try {
    for await (const record of recordsOf(path)) await writer.write(record);
    await writer.close();
  } catch (error) {
    await writer.abort(error);
    throw aboutOutput(output, error);
  }
}

export const records: Conversion = {
  types: [
    { name: "jsonl", extensions: [".jsonl", ".ndjson"], isText: true },
    {
      name: "tfrecord",
      extensions: [".tfrecord", ".tfrecords", ".tfrecord.gz", ".tfrecords.gz"],
    },
  ],
  isWhole: true,
  async run(job) {
    const { path, name, output, type, options } = job;
    const stray = Object.keys(options).find((option) => !["to", "output"].includes(option));
    if (name !== undefined || stray !== undefined) {
      throw new UsageError(
        `${type.name} takes every record whole, so no ${stray ? `--${stray}` : "NAME"}`,
      );
    }
    await (type.name === "jsonl" ? writeOutput(output, linesOfRecords(path)) : writeTfRecord(job));
    return 0;
  },
};
