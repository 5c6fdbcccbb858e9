// Prints the last value of each curve in a folder of TensorBoard logs.
import { readScalars } from "tensorproto/events";

const curves = await readScalars(process.argv[2] ?? "tests/fixtures/logs/resumed");
for (const { run, tag, steps, values } of curves)
  console.log(`${run} ${tag}: ${values.at(-1)} at step ${steps.at(-1)}`);
