import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { encode } from "tensorproto";
import { tensorflowPython } from "../../../tools/tensorflow.js";
import { optionsOf, tensorOf } from "./workloads.js";

/** For each workload, the milliseconds that native TensorFlow takes, as { decode, encode }. */
export function timeTensorFlow(workloads) {
  const cases = workloads.map((workload) => ({
    dtype: workload.dtype,
    proto: Buffer.from(encode(tensorOf(workload), optionsOf(workload))).toString("base64"),
  }));
  const script = fileURLToPath(new URL("time_parse_tensor.py", import.meta.url));
  const input = JSON.stringify(cases);
  return JSON.parse(execFileSync(tensorflowPython(), [script], { input, stdio: "pipe" }));
}
