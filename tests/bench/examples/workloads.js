// Data sets of four common kinds, made a batch at a time.
import { encodeExamples } from "tensorproto/examples";
import { Random } from "../../support/random.js";

const range = (count) => Array.from({ length: count }, (_, i) => i);
const each = (count, prefix, make) => range(count).map((i) => [`${prefix}${i}`, make(i)]);
const filled = (Type, length, make) => new Type(length).map(make);

function tokens(random, size) {
  const rowSplits = new Int32Array(size + 1);
  for (const row of range(size)) rowSplits[row + 1] = rowSplits[row] + 32 + random.below(480);
  // As in text, small numbers are the most common.
  const values = filled(Int32Array, rowSplits[size], () => 32_000 ** random.float());
  return { values, rowSplits };
}

export const WORKLOADS = [
  {
    name: "a label, 8 floats and a short string",
    records: 200_000,
    features: {
      label: { dtype: "int64" },
      x: { dtype: "float32", shape: [8] },
      name: { dtype: "string", packed: true },
    },
    columns: (random, size) => ({
      label: filled(Int32Array, size, () => random.below(10)),
      x: filled(Float32Array, 8 * size, random.float),
      name: range(size).map(() => `user-${random.below(1e6)}`),
    }),
  },
  {
    name: "13 floats and 27 integers, one each",
    records: 40_000,
    features: Object.fromEntries([
      ...each(13, "float_", () => ({ dtype: "float32" })),
      ...each(27, "int_", () => ({ dtype: "int64" })),
    ]),
    columns: (random, size) =>
      Object.fromEntries([
        ...each(13, "float_", () => filled(Float32Array, size, random.float)),
        ...each(27, "int_", (i) => filled(Int32Array, size, () => random.below(2 ** (i + 1)))),
      ]),
  },
  {
    name: "two ragged lists of 32 to 511 integers",
    records: 25_000,
    features: {
      inputs: { dtype: "int64", ragged: true },
      targets: { dtype: "int64", ragged: true },
    },
    columns: (random, size) => ({ inputs: tokens(random, size), targets: tokens(random, size) }),
  },
  {
    name: "a label and a 100 kB image",
    records: 3000,
    isIncompressible: true,
    features: { label: { dtype: "int64" }, image: { dtype: "string" } },
    columns(random, size) {
      const noise = random.bytes(100_000 + size);
      return {
        label: filled(Int32Array, size, () => random.below(1000)),
        image: range(size).map((row) => noise.subarray(row, row + 100_000)),
      };
    },
  },
];

export const SEQUENCES = {
  name: "10 to 89 steps of a token and 8 floats",
  records: 20_000,
  context: { label: { dtype: "int64" } },
  featureLists: { token: { dtype: "int64" }, frame: { dtype: "float32", shape: [8] } },
  example(random) {
    const steps = 10 + random.below(80);
    const token = filled(Int32Array, steps, () => 32_000 ** random.float());
    const frame = filled(Float32Array, 8 * steps, random.float);
    return {
      context: { label: BigInt(random.below(10)) },
      featureLists: {
        token: { dtype: "int32", shape: [steps], data: token },
        frame: { dtype: "float32", shape: [steps, 8], data: frame },
      },
    };
  },
};

export function* batchesOf({ records, columns }) {
  const random = new Random(1);
  for (let done = 0; done < records; done += 1000) {
    yield { size: 1000, columns: columns(random, 1000) };
  }
}

export function* recordsOf(workload) {
  for (const batch of batchesOf(workload)) yield* encodeExamples(batch);
}
