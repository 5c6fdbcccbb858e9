// Other JavaScript runtimes, from conda-forge.
import { join } from "node:path";
import { condaEnvironment } from "./cache.js";

/** @param {string} spec @param {string} program */
function install(spec, program) {
  return join(condaEnvironment(spec.replace("=", "-"), [spec]), "bin", program);
}

export const RUNTIMES = {
  oldestNode: () => install("nodejs=20.19", "node"),
  newestNode: () => install("nodejs", "node"),
  deno: () => install("deno", "deno"),
  bun: () => install("bun", "bun"),
  firefox: () => install("firefox", "firefox"),
};
