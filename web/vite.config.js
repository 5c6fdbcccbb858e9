import { defineConfig } from "vite";
import { MODULE_PATH, withWasmFile } from "../tools/package/wasm.js";

/** A worker may wait for a request, so a module is still compiled on its first use. */
const loaderOf = (file) => `
  let compiled;
  function compile() {
    if (compiled) return compiled;
    const request = new XMLHttpRequest();
    request.open("GET", new URL("../wasm/${file}", self.location.href), false);
    request.responseType = "arraybuffer";
    request.send();
    return (compiled = new WebAssembly.Module(request.response));
  }`;

const wasmFiles = {
  name: "wasm-files",
  load: (path) => (MODULE_PATH.test(path) ? withWasmFile(path, loaderOf) : undefined),
};

export default defineConfig({
  // Relative paths, so that the page works from any folder of any host.
  base: "./",
  logLevel: "warn",
  // The package loads its text parser on demand, and the worker always needs it.
  worker: {
    format: "es",
    plugins: () => [wasmFiles],
    rolldownOptions: { checks: { ineffectiveDynamicImport: false } },
  },
  build: {
    outDir: "../dist/web",
    emptyOutDir: true,
    // A stack trace in a report of a bug must name our functions.
    minify: false,
    cssMinify: true,
    // The content security policy allows no data: URLs.
    assetsInlineLimit: 0,
    modulePreload: { polyfill: false },
    license: { fileName: "licenses.md" },
  },
});
