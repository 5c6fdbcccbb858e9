// Finishes the ES modules and the declarations that tsc has written to dist/.
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join, posix } from "node:path";
import { filesUnder, root } from "../run.js";
import { dependenciesBut, ENTRY_FILES, isLibrary } from "./entries.js";

const dist = join(root, "dist");
const IMPORT = /\b(?:from|import)[\s(]*"([^"]*)"/g;

/** @param {string} path From dist/. */
const importsOf = (path) =>
  Array.from(readFileSync(join(dist, path), "utf8").matchAll(IMPORT), ([, name = ""]) => name);

/**
 * The files that some others lead to.
 * @param {string[]} starts
 * @param {string} ending
 */
function reachedFrom(starts, ending) {
  const found = new Set(starts.map((path) => path.replace(/\.js$/, ending)));
  for (const path of found) {
    for (const name of importsOf(path).filter((each) => /^\.\.?\/.*\.js$/.test(each))) {
      found.add(posix.join(posix.dirname(path), name).replace(/\.js$/, ending));
    }
  }
  return found;
}

/** These exist only as CommonJS, which a page without a bundler cannot load. */
const BUNDLED = ["fastest-levenshtein", "picomatch"];

/**
 * Puts each of those libraries into the files that use it.
 * @param {typeof import("esbuild")} esbuild
 */
export async function inlineLibraries(esbuild) {
  const users = filesUnder("dist", ".js")
    .filter(isLibrary)
    .filter((path) => importsOf(path).some((name) => BUNDLED.includes(name)));
  /** @type {import("esbuild").Plugin} */
  const keepOwnImports = {
    name: "keep-own-imports",
    setup(bundler) {
      bundler.onResolve({ filter: /^\./ }, ({ importer }) => ({
        external: importer.startsWith(dist) || undefined,
      }));
    },
  };
  await esbuild.build({
    absWorkingDir: root,
    entryPoints: users.map((path) => join(dist, path)),
    outbase: dist,
    outdir: dist,
    allowOverwrite: true,
    bundle: true,
    format: "esm",
    target: "es2022",
    external: dependenciesBut(BUNDLED),
    plugins: [keepOwnImports],
  });
}

/** Gives `require` its own declarations, and keeps out of the package what no entry point reaches. */
export function choosePublished() {
  const [code, declarations] = [reachedFrom(ENTRY_FILES, ".js"), reachedFrom(ENTRY_FILES, ".d.ts")];
  for (const path of declarations) cpSync(join(dist, path), join(dist, "cjs", path));
  const unused = [...filesUnder("dist", ".js"), ...filesUnder("dist", ".d.ts")]
    .filter(isLibrary)
    .filter((path) => !code.has(path) && !declarations.has(path));
  writeFileSync(join(dist, ".npmignore"), unused.map((path) => `/${path}\n`).join(""));
}
