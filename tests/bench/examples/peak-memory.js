// `node peak-memory.js PATH WORKLOAD`: reads a file as enough shards to make 5 GB, and prints the
// megabytes that the process had at its peak.
import { statSync } from "node:fs";
import { readExamples } from "tensorproto/examples";
import { WORKLOADS } from "./workloads.js";

const [path, index] = process.argv.slice(2);
const { features, isIncompressible } = WORKLOADS[index];
const shards = new Array(Math.ceil(5e9 / statSync(path).size)).fill(path);
const batchSize = isIncompressible ? 64 : 1024;
for await (const { size } of readExamples(shards, { features, batchSize })) {
  if (size > batchSize) throw new Error(`a batch has ${size} records`);
}
console.log(
  JSON.stringify({
    batchSize,
    megabytes: Math.round((process.resourceUsage().maxRSS * 1024) / 1e6),
  }),
);
