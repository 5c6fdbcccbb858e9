// Makes dist/workerd/. Cloudflare's runtime compiles no WebAssembly while it runs, so in this form of
// the library each module imports a .wasm file, which arrives compiled.
import { join } from "node:path";
import { root } from "../run.js";
import { bundle, LIBRARY, TO_WASM } from "./bundle.js";
import { manifest } from "./entries.js";

const loaderOf = (/** @type {string} */ file) =>
  `import compiled from "${TO_WASM}/${file}";\nconst compile = () => compiled;`;

/** @param {typeof import("esbuild")} esbuild */
export function writeWorkerd(esbuild) {
  return bundle(esbuild, {
    outdir: join(root, "dist/workerd"),
    options: {
      entryPoints: LIBRARY,
      external: ["*.wasm", ...Object.keys(manifest.dependencies)],
    },
    loaderOf,
    finish: (text) => Promise.resolve(text),
  });
}
