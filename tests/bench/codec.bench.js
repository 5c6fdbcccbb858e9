// Bytes to an owned typed array and back, beside the peers. Each workload has a process of its own,
// so that no library's code has been tuned by the engine for another.
//   --tensorflow   adds native tf.io.parse_tensor
//   --chart=FILE   draws the ratios as SVG
//   --only=TEXT    runs the workloads whose name contains TEXT
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { drawChart } from "./codec/chart.js";
import { report, runWorkload } from "./codec/contest.js";
import { schemas } from "./codec/schemas.js";
import { timeTensorFlow } from "./codec/tensorflow.js";
import { WORKLOADS } from "./codec/workloads.js";

const { values: options } = parseArgs({ strict: false });

if (options.workload) {
  console.log(JSON.stringify(runWorkload(Number(options.workload), schemas)));
} else {
  const workloads = WORKLOADS.filter(({ name }) => name.includes(options.only ?? ""));
  const results = workloads.map((workload) => {
    const args = [
      ...process.execArgv,
      process.argv[1],
      `--workload=${WORKLOADS.indexOf(workload)}`,
    ];
    return JSON.parse(execFileSync(process.execPath, args, { encoding: "utf8" }));
  });
  if (options.tensorflow)
    timeTensorFlow(workloads).forEach((times, i) => (results[i].decode.tensorflow = times.decode));
  console.log(report(`Node ${process.versions.node}`, results));
  if (options.chart) writeFileSync(options.chart, drawChart(results));
}
