// A data set as JSON lines, as Parquet, or as TFRecord files.
import type { OnWarning } from "../../base/warnings.js";
import { sampleOf, toJsonLines } from "../../tables/index.js";
import { sourceOf } from "../input.js";
import { type Conversion, type Job, writeOutput } from "./conversion.js";
import { convertingDataSet } from "./data-set.js";
import { writeTable } from "./table.js";
import { writeTfRecord } from "./to-records.js";

async function* linesOf({ path, options }: Job, onWarning: OnWarning): AsyncGenerator<string> {
  const settings = { split: options.split, sample: Infinity, onWarning };
  for await (const rows of sampleOf(sourceOf([path]), settings)) yield `${toJsonLines(rows)}\n`;
}

export const records: Conversion = {
  types: [
    { name: "jsonl", extensions: [".jsonl", ".ndjson"], isText: true },
    { name: "parquet", extensions: [".parquet"] },
    {
      name: "tfrecord",
      extensions: [".tfrecord", ".tfrecords", ".tfrecord.gz", ".tfrecords.gz"],
    },
  ],
  isWhole: true,
  takesDataSets: true,
  run(job) {
    if (job.type.name === "tfrecord") {
      const taken = ["split", "shards", "features", "columns"] as const;
      return convertingDataSet(job, taken, (onWarning) => writeTfRecord(job, onWarning));
    }
    if (job.type.name === "parquet" || job.options.flat) return writeTable(job);
    return convertingDataSet(job, ["split"], (onWarning) =>
      writeOutput(job.output, linesOf(job, onWarning)),
    );
  },
};
