// Everything besides the plain codec: start-up, memory, larger sizes, fills, slices and operations.
//   --tensorflow   adds native TensorFlow to the table of strings
//   --only=NAME    runs one section, such as "strings"
import { execFileSync } from "node:child_process";
import { parseArgs } from "node:util";
import {
  assemble,
  cast,
  decode,
  decodeStrings,
  encode,
  encodeStrings,
  equals,
  stats,
  tensor,
} from "tensorproto";
import { toCsv } from "tensorproto/files";
import { packed, tensorProto } from "../support/bytes.js";
import { watchHeaps } from "../support/heap.js";
import { reuse } from "./codec/reuse.js";
import { timeTensorFlow } from "./codec/tensorflow.js";
import { optionsOf, tensorOf, WORKLOADS } from "./codec/workloads.js";
import { duration, median, race, speedup, table } from "./measure.js";

const { values: options } = parseArgs({ strict: false });
const heaps = watchHeaps();

function startUp() {
  const script = `
    const { decode } = await import("tensorproto");
    const start = performance.now();
    decode(Uint8Array.of(8, 3, 18, 4, 18, 2, 8, 2, 58, 2, 1, 2));
    console.log(performance.now() - start);`;
  const settings = { cwd: import.meta.dirname, encoding: "utf8" };
  const run = () =>
    Number(execFileSync(process.execPath, ["--input-type=module", "-e", script], settings));
  const large = { dtype: "int32", shape: [2 ** 26], data: new Int32Array(2 ** 26).fill(300) };
  for (const storage of ["content", "fields"]) decode(encode(large, { storage }));
  return table(
    "Start-up and memory",
    ["Measure", "Result"],
    [
      [
        "First decode after import, median of 11 processes",
        duration(median(Array.from({ length: 11 }, run))),
      ],
      [
        "WebAssembly heap after a 256 MB tensor both ways",
        `${(heaps.largest() / 1e6).toFixed(1)} MB`,
      ],
    ],
  );
}

function scaling() {
  const rows = [WORKLOADS[0], WORKLOADS[2], WORKLOADS[5]].flatMap((workload) => {
    const { dtype, data: million } = tensorOf(workload);
    return [1, 10, 100].map((times) => {
      const data = new million.constructor(million.length * times);
      for (let i = 0; i < times; i++) data.set(million, i * million.length);
      const source = { dtype, shape: [data.length], data };
      const bytes = encode(source, optionsOf(workload));
      const time = race(
        {
          decode: () => decode(bytes),
          encode: () => encode(source, optionsOf(workload)),
          copy: () => data.slice(),
        },
        { rounds: 3 },
      );
      return [
        workload.name,
        times,
        ...[time.decode, time.encode].flatMap((ms) => [
          duration(ms / times),
          speedup(time.copy, ms),
        ]),
      ];
    });
  });
  const header = [
    "Workload",
    "Million elements",
    "Decode, a million",
    "vs copying the array",
    "Encode, a million",
    "vs copying the array",
  ];
  return table("Larger sizes", header, rows);
}

function constantTime() {
  const rows = [1, 250_000].map((count) => {
    const source = tensor(new Float32Array(count * 1000), { shape: [count, 1000] });
    const content = encode(source, { align: true });
    const fill = tensorProto(3, [count, 1000], packed(7, [7]));
    const slice = `${count - 1},1:-`;
    const times = race({
      view: () => decode(content, { copy: false }),
      row: () => decode(content, { slice }),
      fill: () => decode(fill, { slice }),
    });
    return [count === 1 ? "4 kB" : "1 GB", ...Object.values(times).map(duration)];
  });
  return table(
    "Work that does not grow with the tensor",
    ["Tensor", "`copy: false`", "A row of `tensor_content`", "A row of a fill"],
    rows,
  );
}

function operations() {
  const floats = tensorOf(WORKLOADS[0]);
  const { data } = floats;
  const twin = structuredClone(floats);
  const [fill, zeros] = [tensorProto(3, [1e6], packed(7, [7])), tensorProto(3, [1e6])];
  const casts = ["float16", "bfloat16", "int32", "float64"].flatMap((dtype) => {
    const other = cast(floats, dtype);
    return [
      [`\`cast\` float32 to ${dtype}`, () => cast(floats, dtype)],
      [`\`cast\` ${dtype} to float32`, () => cast(other, "float32")],
    ];
  });
  const times = race(
    {
      copy: () => data.slice(),
      "Decode a one-value fill": () => decode(fill),
      "Decode a tensor with no values": () => decode(zeros),
      ...Object.fromEntries(casts),
      "`stats` of float32": () => stats(floats),
      "`stats` with `bins: 0`": () => stats(floats, { bins: 0 }),
      "`equals` of float32": () => equals(floats, twin),
    },
    { rounds: 30, sampleMs: 10 },
  );
  const rows = Object.entries(times)
    .slice(1)
    .map(([name, ms]) => [name, duration(ms), speedup(times.copy, ms)]);
  return table("Other work on a million elements", ["Operation", "Time", "vs copying 4 MB"], rows);
}

/** A message with a tag before each value. */
function unpack({ data }) {
  const bytes = [];
  for (let value of data) {
    bytes.push(0x38);
    for (; value >= 0x80; value >>= 7) bytes.push(value | 0x80);
    bytes.push(value);
  }
  return tensorProto(3, [data.length], Uint8Array.from(bytes));
}

function unpacked() {
  const rows = WORKLOADS.filter(({ name }) => /`, int32|below 128/.test(name)).map((workload) => {
    const source = tensorOf(workload);
    const [together, apart] = [encode(source, optionsOf(workload)), unpack(source)];
    const times = race(
      { packed: () => decode(together), unpacked: () => decode(apart) },
      { rounds: 30, sampleMs: 10 },
    );
    return [
      workload.name,
      duration(times.packed),
      duration(times.unpacked),
      speedup(times.unpacked, times.packed),
    ];
  });
  return table(
    "Decoding a million unpacked varints",
    ["Workload", "Packed", "Unpacked", "Times as long"],
    rows,
  );
}

function strings() {
  const workload = WORKLOADS.find(({ dtype }) => dtype === "string");
  const source = tensorOf(workload);
  const bytes = encode(source);
  const packedStrings = decodeStrings(bytes);
  const plain = race(
    { decode: () => decode(bytes), encode: () => encode(source) },
    workload.timing,
  );
  const fast = race({
    decode: () => decodeStrings(bytes),
    encode: () => encodeStrings(packedStrings),
  });
  const [native] = options.tensorflow ? timeTensorFlow([workload]) : [];
  const rows = ["decode", "encode"].map((name) => [
    `\`${name}Strings\``,
    duration(fast[name]),
    speedup(plain[name], fast[name]),
    speedup(native?.[name], fast[name]),
  ]);
  return table(
    "100,000 short strings, packed",
    ["Function", "Time", "vs the plain form", "vs native TensorFlow"],
    rows,
  );
}

function csv() {
  const rows = ["float64", "float32"].map((dtype) => {
    const source = tensor(
      new Float64Array(1e6).map((_, i) => Math.sin(i) * 100),
      { dtype },
    );
    const times = race(
      { ours: () => toCsv(source), join: () => source.data.join("\n") },
      { rounds: 5 },
    );
    return [dtype, duration(times.ours), speedup(times.join, times.ours)];
  });
  return table("`toCsv` of a million numbers", ["Dtype", "Time", "vs a plain `join`"], rows);
}

function parts() {
  const row = tensor(new Float32Array(16), { shape: [1, 16] });
  const rows = [1000, 10_000, 100_000].map((count) => {
    const given = Array.from({ length: count }, (_, i) => ({ slice: `${i},1:-`, tensor: row }));
    const { time } = race({ time: () => assemble([count, 16], given) }, { rounds: 3 });
    return [count, duration(time), duration(time / count)];
  });
  return table("`assemble` from many parts", ["Parts", "Time", "For each part"], rows);
}

const sections = {
  startUp,
  operations,
  reuse,
  unpacked,
  strings,
  csv,
  parts,
  constantTime,
  scaling,
};
for (const [name, section] of Object.entries(sections)) {
  if ((options.only ?? name) === name) console.log(section());
}
