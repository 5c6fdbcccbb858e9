// Run by limits.test.js in a process with little memory. Prints what the WebAssembly heap did.
import { decode, encode, format, toArray } from "tensorproto";
import { concat, field, fromBase64, fromHex, tensorProto } from "../support/bytes.js";
import { readCorpus } from "../support/corpus.js";
import { watchHeaps } from "../support/heap.js";

const heaps = watchHeaps();
const repeat = (hex, times) => Buffer.alloc((hex.length / 2) * times, fromHex(hex));

function attempt(bytes) {
  try {
    return decode(bytes).data.length;
  } catch (error) {
    return error.code;
  }
}

const scenarios = {
  large() {
    const tensor = { dtype: "int32", shape: [2 ** 26], data: new Int32Array(2 ** 26).fill(300) };
    for (const storage of ["content", "fields"]) {
      if (decode(encode(tensor, { storage })).data.at(-1) !== 300) throw new Error("wrong value");
    }
  },

  tiny: () => ({
    results: [
      tensorProto(3, [4e6], repeat("3801", 4e6)),
      tensorProto(1, [4e6], repeat("2d0000803f", 4e6)),
      tensorProto(1, [], repeat("a00601", 4e6)),
      tensorProto(7, [], repeat("4200", 4e6)),
      tensorProto(1, [], repeat("12021200", 4e6)),
      tensorProto(7, [1.6e7]),
    ].map(attempt),
  }),

  fills: () => ({
    results: [tensorProto(7, [600_000], field(8, repeat("61", 1000))), tensorProto(21, [1e6])].map(
      (bytes) => {
        const filled = decode(bytes);
        return [toArray(filled).length, format(filled).includes("...")];
      },
    ),
  }),

  exhaust: () => ({
    results: [tensorProto(21, [], field(15, repeat("1a020801", 1e6))), tensorProto(1, [])].map(
      attempt,
    ),
  }),

  churn() {
    const inputs = readCorpus("tensors").map(({ proto }) => concat(fromBase64(proto)));
    Error.stackTraceLimit = 0;
    const run = (calls) => {
      for (let i = 0; i < calls; i++) attempt(inputs[i % inputs.length]);
      globalThis.gc();
      return [heaps.largest(), process.memoryUsage().heapUsed];
    };
    const [before, after] = [run(20_000), run(1e6)];
    return { growth: after[0] - before[0], jsGrowth: after[1] - before[1] };
  },
};

const result = scenarios[process.argv[2]]();
console.log(JSON.stringify({ ...result, instances: heaps.count(), heap: heaps.largest() }));
