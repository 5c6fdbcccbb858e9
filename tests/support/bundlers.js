import { dirname } from "node:path";
import { promisify } from "node:util";
import assert from "node:assert/strict";
import * as esbuild from "esbuild";
import * as vite from "vite";
import webpack from "webpack";

/** Each is told only its entry file and where to write main.js and any chunks. */
export const BUNDLERS = {
  esbuild: (entry, folder) =>
    esbuild.build({
      entryPoints: { main: entry },
      outdir: folder,
      format: "esm",
      splitting: true,
      bundle: true,
      minify: true,
    }),
  vite: (input, outDir) =>
    vite.build({
      root: dirname(input),
      logLevel: "error",
      build: { outDir, rollupOptions: { input, output: { entryFileNames: "main.js" } } },
      base: "./",
    }),
  async webpack(entry, path) {
    const settings = {
      mode: "production",
      context: dirname(entry),
      entry,
      output: { path },
      performance: false,
    };
    const { errors, warnings } = (await promisify(webpack)(settings)).compilation;
    assert.deepEqual([...errors, ...warnings], []);
  },
};
