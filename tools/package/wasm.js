// The modules as .wasm files. The ES modules embed their own; every other form of the package reads
// these, so that an install has each module only twice.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { loadReader, unembed, wasmIn } from "../embed.js";
import { filesUnder, root } from "../run.js";

/** It lies in the inspector's folder, which has to work when it is copied alone. */
export const WASM_FOLDER = join(root, "dist/web/wasm");

/** @param {typeof import("esbuild")} esbuild */
export async function writeWasmFiles(esbuild) {
  const reader = await loadReader(esbuild);
  mkdirSync(WASM_FOLDER, { recursive: true });
  for (const path of filesUnder("js/generated", ".js")) {
    const text = readFileSync(join(root, "js/generated", path), "utf8");
    writeFileSync(join(WASM_FOLDER, path.replace(/js$/, "wasm")), wasmIn(text, reader));
  }
}

export const MODULE_PATH = /[/\\]generated[/\\]\w+\.js$/;

/**
 * The text of a module that compiles its file on first use.
 * @param {string} path
 * @param {(fileName: string) => string} loaderOf Gives the code that defines `compile`.
 */
export function withWasmFile(path, loaderOf) {
  return unembed(readFileSync(path, "utf8"), loaderOf(`${basename(path, ".js")}.wasm`));
}
