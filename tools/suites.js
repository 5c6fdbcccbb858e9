import { projectFiles, run } from "./run.js";

/**
 * Runs the *.test.js files under some folders with Node's test runner.
 * @param {string[]} pathspecs
 * @param {NodeJS.ProcessEnv} [settings] Added to the environment.
 */
export function runSuites(pathspecs, settings = {}) {
  const files = projectFiles(...pathspecs).filter((path) => path.endsWith(".test.js"));
  const env = { ...process.env, ...settings };
  run(process.execPath, ["--test", "--test-reporter=spec", ...files], { env });
}
