// `npm run bench [-- NAME...]`: runs tests/bench/NAME.bench.js, or all of them, each in a process
// of its own. --newest-node runs them on conda-forge's latest Node; other options are passed on.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { installChromium, needsBrowser } from "./chromium.js";
import { prepare } from "./prepare.js";
import { fail, root, run } from "./run.js";
import { RUNTIMES } from "./runtimes.js";

const SUFFIX = ".bench.js";

const all = readdirSync(join(root, "tests/bench"))
  .filter((file) => file.endsWith(SUFFIX))
  .map((file) => file.slice(0, -SUFFIX.length));
const options = process.argv.slice(2).filter((arg) => arg.startsWith("--"));
const asked = process.argv.slice(2).filter((arg) => !options.includes(arg));
if (asked.some((name) => !all.includes(name))) fail(`The benchmarks are: ${all.join(", ")}.`);

prepare();
const node = options.includes("--newest-node") ? RUNTIMES.newestNode() : process.execPath;
for (const name of asked.length > 0 ? asked : new Set(["codec", ...all])) {
  const file = `tests/bench/${name}${SUFFIX}`;
  if (needsBrowser(file)) installChromium();
  run(node, ["--expose-gc", file, ...options]);
}
