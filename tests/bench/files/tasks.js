// `node tasks.js TASK PATH` does one thing and prints what it cost. A process of its own makes the
// peak memory mean something.
import { openSync, readdirSync, readSync, statSync } from "node:fs";
import { open as openHandle } from "node:fs/promises";
import { join } from "node:path";
import { open } from "tensorproto/files";

/** A file on disk as a ByteSource that counts what is read. */
function counted(path, name, counts) {
  const descriptor = openSync(path);
  return {
    name,
    size: statSync(path).size,
    async read(offset, length) {
      counts[name.endsWith(".index") ? "index" : "shards"] += length;
      const bytes = new Uint8Array(length);
      return bytes.subarray(0, readSync(descriptor, bytes, 0, length, offset));
    },
  };
}

async function openCounted(folder) {
  const counts = { index: 0, shards: 0 };
  const sources = readdirSync(folder).map((name) => counted(join(folder, name), name, counts));
  return { file: await open(sources), counts };
}

async function count(file) {
  let entries = 0;
  for await (const entry of file) entries += entry.error ? NaN : 1;
  return entries;
}

const TASKS = {
  async justRead(path) {
    const [handle, buffer] = [await openHandle(path), new Uint8Array(4 << 20)];
    while ((await handle.read(buffer)).bytesRead > 0);
    await handle.close();
  },
  list: async (path) => ({ entries: await count(await open(path)) }),
  async readAll(path) {
    for await (const entry of await open(path)) await entry.read();
  },
  async listCounted(folder) {
    const { file, counts } = await openCounted(folder);
    return { entries: await count(file), ...counts };
  },
  async readSlice(folder, name, slice) {
    const { file, counts } = await openCounted(folder);
    const { data } = await (await file.get(name)).read({ slice });
    return { wanted: data.byteLength, ...counts };
  },
};

const [task, ...args] = process.argv.slice(2);
await open(new Uint8Array(0)); // Starts the module.
// Sampled, because the kernel's own peak starts at that of the parent process.
let peak = 0;
const sample = () => (peak = Math.max(peak, process.memoryUsage.rss()));
setInterval(sample, 5).unref();
const start = performance.now();
const result = await TASKS[task](...args);
const ms = performance.now() - start;
console.log(JSON.stringify({ ...result, ms, peak: sample() }));
