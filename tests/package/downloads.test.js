// What a page downloads before its first call, from the packed package, through each bundler.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { BUNDLERS } from "../support/bundlers.js";
import { installPacked } from "../support/packed.js";

const CODEC = "decode, encode, tensor, toArray";

/** Each page has its imports, and its limit in kB, which is a tenth above what it takes. */
const PAGES = {
  "decode and encode": [{ "": "decode, encode" }, 55],
  "the README's first example": [{ "": "decode, encode, toArray, topK" }, 87],
  "the codec and the operations": [
    { "": `${CODEC}, cast, slice, at, transpose, argmax, topK, fromImage, toImage` },
    90,
  ],
  "the REST client": [{ "": "tensor, toArray", "/serving": "createRestClient" }, 95],
  "the codec and Predict": [
    { "": CODEC, "/serving": "encodePredictRequest, decodePredictResponse" },
    92,
  ],
  "all of tensorproto": [{ "": "*" }, 165],
  readExamples: [{ "/examples": "readExamples" }, 111],
  decodeImage: [{ "/images": "decodeImage" }, 75],
  readScalars: [{ "/events": "readScalars" }, 74],
  "open and writeTensors": [{ "/files": "open, writeTensors" }, 378],
  open: [{ "/files": "open" }, 375],
};

const { app } = installPacked();

const programOf = (imports) =>
  Object.entries(imports).map(([entry, names], i) =>
    names === "*"
      ? `import * as all from "tensorproto${entry}"; globalThis.all = all;`
      : `import { ${names} } from "tensorproto${entry}"; globalThis.used${i} = [${names}];`,
  );

/** The gzipped size of a file, and of all that it imports at once. */
function sizeWithImports(folder) {
  const files = new Set(["main.js"]);
  let size = 0;
  for (const file of files) {
    const text = readFileSync(join(folder, file), "utf8");
    size += gzipSync(text).length;
    for (const [, path] of text.matchAll(/\b(?:from|import) ?"(\.[\w./-]+\.js)"/g))
      files.add(join(file, "..", path));
  }
  return size;
}

for (const [bundler, bundle] of Object.entries(BUNDLERS)) {
  for (const [index, [page, [imports, limit]]] of Object.entries(PAGES).entries()) {
    test(`${page} through ${bundler}: at most ${limit} kB gzipped`, async (t) => {
      const folder = join(app, `${bundler}-${index}`);
      writeFileSync(`${folder}.js`, programOf(imports).join("\n"));
      await bundle(`${folder}.js`, folder);
      const size = sizeWithImports(folder);
      t.diagnostic(`${page} through ${bundler}: ${size} bytes`);
      assert.ok(size <= 1000 * limit, `${size} bytes`);
    });
  }
}
