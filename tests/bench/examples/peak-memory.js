// `node peak-memory.js PATH WORKLOAD`: reads a file as enough shards to make 5 GB, and prints the
// megabytes that the process had at its peak.
import { statSync } from "node:fs";
import { readExamples } from "tensorproto/examples";
import { WORKLOADS } from "./workloads.js";

const [path, index] = process.argv.slice(2);
const { features, isIncompressible } = WORKLOADS[index];
const shards = new Array(Math.ceil(5e9 / statSync(path).size)).fill(path);
const batchSize = isIncompressible ? 64 : 1024;
// Sampled, because the kernel's own peak starts at that of the parent process.
let peak = 0;
const sample = () => (peak = Math.max(peak, process.memoryUsage.rss()));
setInterval(sample, 5).unref();
for await (const { size } of readExamples(shards, { features, batchSize })) {
  if (size > batchSize) throw new Error(`a batch has ${size} records`);
  sample();
}
console.log(JSON.stringify({ batchSize, megabytes: Math.round(peak / 1e6) }));
