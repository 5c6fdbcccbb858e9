// Emscripten runs this on a module's JavaScript before it removes dead code and minifies. It makes
// the two changes for which this Emscripten has no setting that works.
import { readFileSync, writeFileSync } from "node:fs";
import { fail } from "../run.js";

/** @type {[RegExp, string][]} */
const EDITS = [
  // The glue is handed its WebAssembly already compiled. The hook for that, `instantiateWasm`, gives
  // a synchronous module a promise in place of its exports, and leaves in the glue the URL of a
  // .wasm file, which bundlers then look for.
  [
    /wasmBinaryFile \?\?= findWasmBinary\(\);[^]*?instantiateSync\(wasmBinaryFile, info\);/,
    'var result = [new WebAssembly.Instance(Module["compiled"], info)];',
  ],
  // The glue no longer asks where it runs. For `import.meta.url`, webpack would write the path of the
  // user's machine into the page.
  [/^var _scriptName = [^]*?(?=^var out = )/m, ""],
];

const path = process.argv[2] ?? fail("Expected the path of the glue.");
let glue = readFileSync(path, "utf8");
for (const [pattern, replacement] of EDITS) {
  if (!glue.match(pattern)) fail(`Emscripten's glue has changed: it lacks ${pattern}.`);
  glue = glue.replace(pattern, replacement);
}
writeFileSync(path, glue);
