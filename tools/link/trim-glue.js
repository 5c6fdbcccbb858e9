// Emscripten runs this on a module's JavaScript before it removes dead code and minifies. The glue
// is then handed its WebAssembly already compiled, and no longer asks where it runs or loads a file.
import { readFileSync, writeFileSync } from "node:fs";
import { fail } from "../run.js";

/** @type {[RegExp, string][]} */
const EDITS = [
  [/^var _scriptName = [^]*?(?=^var out = )/m, ""],
  [/^var ENVIRONMENT_IS_\w+ = .*/gm, ""],
  [/wasmBinaryFile \?\?= findWasmBinary\(\);/, ""],
  [
    /= instantiateSync\(wasmBinaryFile, info\);/,
    '= [new WebAssembly.Instance(Module["compiled"], info)];',
  ],
  // Nothing loads in the background, so start-up has nothing to wait for.
  [/(add|remove)RunDependency\(['"]wasm-instantiate['"]\);/g, ""],
  // Nothing awaits this promise, so an abort during start-up would be an unhandled rejection too.
  [/^var readyPromise = new Promise\([^]*?^\}\);/m, ""],
  [/readyPromise(Resolve|Reject)\(\w+\);/g, ""],
];

const path = process.argv[2] ?? fail("Expected the path of the glue.");
let glue = readFileSync(path, "utf8");
for (const [pattern, replacement] of EDITS) {
  if (!glue.match(pattern)) fail(`Emscripten's glue has changed: it lacks ${pattern}.`);
  glue = glue.replace(pattern, replacement);
}
writeFileSync(path, glue);
