// The two ways to decode without allocating a result. It runs in Node and in a browser.
import { decode, encode } from "tensorproto";
import { duration, race, speedup, table } from "../measure.js";
import { optionsOf, tensorOf, WORKLOADS } from "./workloads.js";

export function reuse() {
  const rows = WORKLOADS.slice(0, 3).map((workload) => {
    const source = tensorOf(workload);
    const canAlign = workload.dtype === "float32";
    const bytes = encode(source, { ...optionsOf(workload), align: canAlign });
    const into = source.data.slice();
    const tasks = { plain: () => decode(bytes), into: () => decode(bytes, { into }) };
    if (canAlign) tasks.view = () => decode(bytes, { copy: false });
    const times = race(tasks, { rounds: 30, sampleMs: 10 });
    return [
      workload.name,
      duration(times.plain),
      duration(times.into),
      speedup(times.plain, times.into),
      duration(times.view),
    ];
  });
  const header = ["Workload", "New array", "`into`", "vs a new array", "`align`, `copy: false`"];
  return table("Decoding a million elements without allocating", header, rows);
}
