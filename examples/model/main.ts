// Prints the range of each weight of a model, in any format that `open` reads.
import { stats } from "tensorproto";
import { open, weightsOf } from "tensorproto/files";

const model = await open(process.argv[2] ?? "tests/fixtures/keras3/classifier.keras");
const entries = [];
for await (const entry of model) entries.push(entry);

for (const { name, entry } of weightsOf(entries)) {
  const { min, max } = stats(await entry.read(), { bins: 0 });
  console.log(
    `${name} [${entry.shape?.join(", ")}]: from ${min.toPrecision(3)} to ${max.toPrecision(3)}`,
  );
}
await model.close();
