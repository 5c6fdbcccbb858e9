import { cpSync, mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { installDependencies, modified, npm } from "./dependencies.js";
import { writeCommonJs } from "./package/commonjs.js";
import { manifest } from "./package/entries.js";
import { writeWasmFiles } from "./package/wasm.js";
import { root, setUp } from "./run.js";

/** @param {string} stamp A file that is written at the end of a build. */
function isStale(stamp) {
  const sources = ["js", "web"]
    .filter(modified)
    .flatMap((folder) =>
      readdirSync(join(root, folder), { recursive: true, encoding: "utf8" }).map((path) =>
        join(folder, path),
      ),
    );
  const built = modified(stamp);
  return (
    !modified("dist") || ["package-lock.json", ...sources].some((path) => modified(path) > built)
  );
}

/** Brings dist/ up to date from the committed modules. It needs only Node. */
export function prepare() {
  installDependencies();
  if (isStale("build/dist.stamp")) setUp(process.execPath, ["tools/build-js.js"]);
}

/** Where the command finds its libraries in a clone that has no node_modules. */
export const COMMAND_PACKAGES = join(root, "build/command/node_modules");

/** Installs, at their locked versions, only the few packages that the command is built and run with. */
function installForCommand() {
  const folder = dirname(COMMAND_PACKAGES);
  if (modified("build/command/node_modules/.package-lock.json") < modified("package-lock.json")) {
    const dependencies = { ...manifest.dependencies, esbuild: manifest.devDependencies.esbuild };
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, "package.json"), JSON.stringify({ dependencies }));
    cpSync(join(root, "package-lock.json"), join(folder, "package-lock.json"));
    npm(["install", "--prefix", folder, "--ignore-scripts"]);
  }
}

/** Brings only the command up to date, in a fraction of the time. */
export async function prepareCommand() {
  if (!isStale("dist/cli/main.js")) return;
  installForCommand();
  const esbuild = createRequire(import.meta.url)(join(COMMAND_PACKAGES, "esbuild"));
  await writeCommonJs(esbuild, [COMMAND_PACKAGES]);
  await writeWasmFiles(esbuild);
}
