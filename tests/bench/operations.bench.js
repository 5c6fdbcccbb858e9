// Everything besides the plain codec: start-up, memory, larger sizes, fills, slices and operations.
import { execFileSync } from "node:child_process";
import { cast, decode, encode, equals, stats, tensor } from "tensorproto";
import { packed, tensorProto } from "../support/bytes.js";
import { watchHeaps } from "../support/heap.js";
import { optionsOf, tensorOf, WORKLOADS } from "./codec/workloads.js";
import { duration, median, race, speedup, table } from "./measure.js";

const heaps = watchHeaps();

function startUp() {
  const script = `
    const { decode } = await import("tensorproto");
    const start = performance.now();
    decode(Uint8Array.of(8, 3, 18, 4, 18, 2, 8, 2, 58, 2, 1, 2));
    console.log(performance.now() - start);`;
  const options = { cwd: import.meta.dirname, encoding: "utf8" };
  const run = () =>
    Number(execFileSync(process.execPath, ["--input-type=module", "-e", script], options));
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

/** Places a message so that its payload, which ends it, is aligned. */
function aligned(bytes) {
  const padded = new Uint8Array(Math.ceil(bytes.length / 8) * 8);
  padded.set(bytes, padded.length - bytes.length);
  return padded.subarray(-bytes.length);
}

function constantTime() {
  const rows = [1, 250_000].map((count) => {
    const content = aligned(
      encode(tensor(new Float32Array(count * 1000), { shape: [count, 1000] })),
    );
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
  const [halves, twin] = [cast(floats, "float16"), structuredClone(floats)];
  const [fill, zeros] = [tensorProto(3, [1e6], packed(7, [7])), tensorProto(3, [1e6])];
  const unpacked = tensorProto(3, [1e6], Buffer.alloc(2e6, Uint8Array.of(0x38, 1)));
  const times = race({
    copy: () => data.slice(),
    "Decode a one-value fill": () => decode(fill),
    "Decode a tensor with no values": () => decode(zeros),
    "Decode unpacked `int_val`": () => decode(unpacked),
    "`cast` float32 to float64": () => cast(floats, "float64"),
    "`cast` float32 to int32": () => cast(floats, "int32"),
    "`cast` float32 to float16": () => cast(floats, "float16"),
    "`cast` float16 to float32": () => cast(halves, "float32"),
    "`stats` of float32": () => stats(floats),
    "`equals` of float32": () => equals(floats, twin),
  });
  const rows = Object.entries(times)
    .slice(1)
    .map(([name, ms]) => [name, duration(ms), speedup(times.copy, ms)]);
  return table("Other work on a million elements", ["Operation", "Time", "vs copying 4 MB"], rows);
}

for (const section of [startUp, operations, constantTime, scaling]) console.log(section());
