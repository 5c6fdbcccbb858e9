// Counts the records of a data set, and prints the dtype and shape of each column of its first batch.
import { readExamples } from "tensorproto/examples";

const source = process.argv[2] ?? "tests/fixtures/tfds/strokes";

let records = 0;
for await (const { size, columns } of readExamples(source, { split: process.argv[3] ?? "train" })) {
  for (const [name, column] of records === 0 ? Object.entries(columns) : [])
    console.log(
      name,
      "dtype" in column ? `${column.dtype} [${column.shape.join(", ")}]` : "ragged",
    );
  records += size;
}
console.log(`${records} records`);
