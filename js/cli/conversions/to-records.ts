// JSON lines, Parquet or TFRecord files as TFRecord files.
import { readFile } from "node:fs/promises";
import type { Features } from "../../entry/examples.js";
import { createRecordWriter } from "../../entry/files.js";
import type { OnWarning } from "../../base/warnings.js";
import { recordsOf, recordSourceOf } from "../../tables/index.js";
import { about, Failure, UsageError } from "../failure.js";
import { isPipe, sourceOf } from "../input.js";
import { writeRaw } from "../terminal.js";
import { aboutOutput, type Job } from "./conversion.js";
import { columnChoiceOf, shardsOf } from "./data-set.js";

/** CSV does not say what its columns hold, and DuckDB is good at working that out. */
function refuseCsv(path: string): never {
  const named = /^[\w./ *-]+$/.test(path) ? path : "table.csv";
  throw new UsageError(
    `CSV has no types, so make Parquet of it and convert that: duckdb -c "COPY (FROM '${named}') TO 'table.parquet'"`,
  );
}

async function readFeatures(file: string): Promise<Features> {
  const bytes = await readFile(file).catch((error: unknown) => {
    throw about(`cannot read ${file}`, error);
  });
  try {
    return JSON.parse(new TextDecoder().decode(bytes)) as Features;
  } catch (error) {
    const problem = (error as Error).message;
    throw new Failure(`${file}: expected JSON in UTF-8, as records --schema prints: ${problem}`);
  }
}

export async function writeTfRecord(job: Job, onWarning: OnWarning): Promise<void> {
  const { path, output, options } = job;
  const { split } = options;
  const source = sourceOf([path]);
  // A pipe cannot be tried first, and is taken for lines.
  const kind =
    split !== undefined ? "tfrecord" : isPipe(path) ? "jsonl" : await recordSourceOf(source);
  if (kind === "csv") refuseCsv(path);
  if (options.features !== undefined && kind !== "jsonl") {
    throw new UsageError("--features goes only with JSON lines as the input");
  }
  const choice = columnChoiceOf(job);
  if (choice && kind !== "parquet") {
    throw new UsageError("--columns goes only with Parquet as the input, or a table as the output");
  }
  const features =
    options.features === undefined ? undefined : await readFeatures(options.features);
  const shards = (await shardsOf(job))?.length;
  const target = output === "-" ? new WritableStream({ write: writeRaw }) : output;
  const writer = createRecordWriter(target, { shards, onWarning });
  try {
    for await (const records of recordsOf(source, kind, { features, split, choice, onWarning })) {
      // A batch is in memory already, so it is written whole. Most writes share one promise.
      await Promise.all(new Set(records.map((record) => writer.write(record))));
    }
    await writer.close();
  } catch (error) {
    await writer.abort(error);
    throw aboutOutput(output, error);
  }
}
