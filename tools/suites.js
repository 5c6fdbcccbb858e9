import { availableParallelism } from "node:os";
import { fail, projectFiles, run } from "./run.js";

/** @param {string[]} paths Files or folders. */
export function suitesIn(paths) {
  return projectFiles(...paths).filter((path) => path.endsWith(".test.js"));
}

/**
 * Runs the *.test.js files under some paths with Node's test runner.
 * @param {string[]} paths
 * @param {NodeJS.ProcessEnv} [settings] Added to the environment.
 */
export function runSuites(paths, settings = {}) {
  const files = paths.length > 0 ? suitesIn(paths) : [];
  if (files.length === 0) fail("There are no suites to run.");
  // By default Node leaves a core idle, which is half of a small machine.
  const options = ["--test-reporter=spec", `--test-concurrency=${availableParallelism()}`];
  run(process.execPath, ["--test", ...options, ...files], { env: { ...process.env, ...settings } });
}
