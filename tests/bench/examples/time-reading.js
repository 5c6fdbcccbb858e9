// Reads {path, records, features, featureLists?, copy?} as JSON, and prints our best milliseconds.
// Like tf.data it has a process of its own, so that it does not collect its peers' garbage.
import { json } from "node:stream/consumers";
import { readSequenceExamples } from "tensorproto/examples";
import { processorTime } from "../measure.js";
import { readWithUs, timeReading } from "./contest.js";

const { path, records, features, featureLists, copy } = await json(process.stdin);

async function read() {
  if (!featureLists) return readWithUs(path, features, copy);
  let count = 0;
  for await (const { size } of readSequenceExamples(path, { context: features, featureLists })) {
    count += size;
  }
  return count;
}

const wall = await timeReading(records, 12, read);
const processor = await timeReading(records, 12, read, processorTime);
console.log(JSON.stringify({ wall, processor }));
