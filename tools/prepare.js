import { cpSync, mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { installDependencies, modified, npm } from "./dependencies.js";
import { writeCommonJs } from "./package/commonjs.js";
import { BUNDLED, manifest } from "./package/entries.js";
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

/** Installs, at their locked versions, only the few packages that the command is built with. */
function installForCommand() {
  const folder = join(root, "build/command");
  if (modified("build/command/node_modules/.package-lock.json") < modified("package-lock.json")) {
    const wanted = Object.entries(manifest.devDependencies).filter(
      ([name]) => name === "esbuild" || BUNDLED.includes(name),
    );
    const dependencies = { ...manifest.dependencies, ...Object.fromEntries(wanted) };
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, "package.json"), JSON.stringify({ dependencies }));
    cpSync(join(root, "package-lock.json"), join(folder, "package-lock.json"));
    npm(["install", "--prefix", folder, "--ignore-scripts"]);
  }
  return join(folder, "node_modules");
}

/** Brings only the command up to date, in a fraction of the time. */
export async function prepareCommand() {
  if (!isStale("dist/cli/main.js")) return;
  const packages = installForCommand();
  const esbuild = createRequire(import.meta.url)(join(packages, "esbuild"));
  await writeCommonJs(esbuild, [packages]);
  await writeWasmFiles(esbuild);
}
