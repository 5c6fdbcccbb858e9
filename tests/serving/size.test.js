import assert from "node:assert/strict";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { build } from "esbuild";

test("a page that only calls Predict is at most 100 kB gzipped", async (context) => {
  const contents = `export { encodePredictRequest, decodePredictResponse } from "tensorproto/serving";`;
  const { outputFiles } = await build({
    stdin: { contents, resolveDir: import.meta.dirname },
    bundle: true,
    minify: true,
    format: "esm",
    write: false,
  });
  const { length } = gzipSync(outputFiles[0].contents);
  context.diagnostic(`${length} bytes`);
  assert.ok(length <= 100_000, `${length} bytes`);
});
