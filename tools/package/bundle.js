// Bundles entry points from their TypeScript, with the modules read from their .wasm files.
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";
import { root } from "../run.js";
import { ENTRY_FILES } from "./entries.js";
import { MODULE_PATH, WASM_FOLDER, withWasmFile } from "./wasm.js";

/** A loader names the folder of the .wasm files so, as only an output file knows the way there. */
export const TO_WASM = "./to-wasm";

/** Each entry point of the library, with the name that it has in a bundle's folder. */
export const LIBRARY = ENTRY_FILES.map((path) => ({
  in: join(root, "js", path.replace(/js$/, "ts")),
  out: path.replace(/\.js$/, ""),
}));

/**
 * Only as ES modules does esbuild put what entry points share in chunks, so it makes those.
 * @param {typeof import("esbuild")} esbuild
 * @param {object} settings
 * @param {string} settings.outdir
 * @param {import("esbuild").BuildOptions} settings.options
 * @param {(fileName: string) => string} settings.loaderOf
 * @param {(text: string, path: string) => Promise<string>} settings.finish Rewrites an output file.
 * @returns {Promise<string[]>} The paths of all that was bundled.
 */
export async function bundle(esbuild, { outdir, options, loaderOf, finish }) {
  /** @type {import("esbuild").Plugin} */
  const wasmFiles = {
    name: "wasm-files",
    setup(bundler) {
      bundler.onLoad({ filter: MODULE_PATH }, ({ path }) => ({
        contents: withWasmFile(path, loaderOf),
      }));
    },
  };
  const { outputFiles, metafile } = await esbuild.build({
    ...options,
    absWorkingDir: root,
    outdir,
    bundle: true,
    splitting: true,
    format: "esm",
    target: "es2022",
    plugins: [wasmFiles, ...(options.plugins ?? [])],
    metafile: true,
    write: false,
  });
  rmSync(outdir, { recursive: true, force: true });
  const write = async (/** @type {import("esbuild").OutputFile} */ { path, text }) => {
    const way = relative(dirname(path), WASM_FOLDER).replaceAll(sep, "/");
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, await finish(text.replaceAll(TO_WASM, way), path));
  };
  await Promise.all(outputFiles.map(write));
  return Object.keys(metafile.inputs);
}
