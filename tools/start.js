// `npm start`: runs the command from a clone, on a sample if there are no arguments.
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { COMMAND_PACKAGES, prepare, prepareCommand } from "./prepare.js";
import { root } from "./run.js";

const SAMPLE = join(root, "tests/fixtures/files/tensor/matrix_nan_inf.pb");
const args = process.argv.slice(2);

// Only the inspector needs the whole build.
if (args.includes("view")) prepare();
else await prepareCommand();
// npm moves to the package's root, but the user's paths are relative to where they were.
const { status } = spawnSync(
  process.execPath,
  [join(root, "dist/cli/main.js"), ...(args.length > 0 ? args : [SAMPLE])],
  {
    cwd: process.env.INIT_CWD,
    env: { ...process.env, NODE_PATH: COMMAND_PACKAGES },
    stdio: "inherit",
  },
);
process.exitCode = status ?? 1;
