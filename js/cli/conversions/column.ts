// One feature of all the records of a data set, as one tensor.
import type { Tensor } from "../../entry/index.js";
import { readWholeColumn } from "../../tables/index.js";
import { UsageError } from "../failure.js";
import { type Job, writeOutput } from "./conversion.js";
import { convertingDataSet, readingTwice } from "./data-set.js";

export function writeColumn(
  job: Job,
  encode: (tensor: Tensor) => Promise<string | Uint8Array>,
): Promise<number> {
  const { name } = job;
  if (name === undefined) {
    throw new UsageError(`expected the NAME of a feature, as ${job.type.name} holds one tensor`);
  }
  const taken = ["split", "dtype", "storage"] as const;
  return convertingDataSet({ ...job, name: undefined }, taken, (onWarning) =>
    readingTwice(job.path, async (source) => {
      const column = await readWholeColumn(source, name, { split: job.options.split, onWarning });
      await writeOutput(job.output, [await encode(column)]);
    }),
  );
}
