// A data set of Examples as a table: Parquet, CSV or flat JSON lines.
import { encodeTable, Table, type TableFormat } from "../../tables/index.js";
import { type Job, writeOutput } from "./conversion.js";
import { columnChoiceOf, convertingDataSet, readingTwice, shardsOf } from "./data-set.js";
import { warnTo } from "../../base/warnings.js";

export function writeTable(job: Job): Promise<number> {
  const { path, output, type, options } = job;
  const taken = [
    "split",
    "shards",
    "columns",
    ...(type.name === "jsonl" ? (["flat"] as const) : []),
  ] as const;
  return convertingDataSet(job, taken, async (onWarning) => {
    const outputs = (await shardsOf(job)) ?? [output];
    await readingTwice(path, async (source) => {
      const table = await Table.open(
        source,
        { split: options.split, onWarning },
        columnChoiceOf(job),
      );
      const startOf = (shard: number): number =>
        Math.ceil((table.records * shard) / outputs.length);
      try {
        for (const [shard, file] of outputs.entries()) {
          const count = startOf(shard + 1) - startOf(shard);
          await writeOutput(
            file,
            encodeTable(table, count, type.name as TableFormat, warnTo(onWarning)),
          );
        }
      } finally {
        await table.close();
      }
    });
  });
}
