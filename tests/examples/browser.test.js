// A page that reads and writes data sets, and what it has to download.
import assert from "node:assert/strict";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { build } from "esbuild";
import { scratchFolder } from "../files/support.js";
import { launchChromium } from "../support/browser.js";
import { fixture } from "../support/corpus.js";
import { serveFolder } from "../support/static-server.js";

const folder = scratchFolder();

async function bundle(name, contents) {
  const outfile = join(folder, name);
  const stdin = { contents, resolveDir: import.meta.dirname };
  await build({ stdin, bundle: true, minify: true, format: "esm", outfile });
  return readFileSync(outfile);
}

/** Runs in the page. Gives the sum of the ids and any fault, for each form of one file. */
async function writeAndRead({ createRecordWriter, encodeExamples, readExamples }) {
  const size = 60_000;
  const records = encodeExamples({ size, columns: { id: new Int32Array(size).map((_, i) => i) } });
  const write = async (compression) => {
    const { readable, writable } = new TransformStream();
    const written = new Response(readable).blob();
    const writer = createRecordWriter(writable, { compression });
    for (const record of records) await writer.write(record);
    await writer.close();
    return written;
  };
  const read = async (source) => {
    let sum = 0;
    try {
      for await (const { columns } of readExamples(source, {
        features: { id: { dtype: "int32" } },
      })) {
        for (const id of columns.id.data) sum += id;
      }
      return sum;
    } catch (error) {
      return [sum, error.code];
    }
  };
  const gzip = await write("gzip");
  return {
    plain: await read(await write()),
    gzip: await read(gzip),
    zlib: await read(await write("zlib")),
    stream: await read(gzip.stream()),
    members: await read(new Blob([gzip, gzip])),
    cut: await read(gzip.slice(0, -4)),
  };
}

test("a page writes a data set and reads it back", async (t) => {
  await bundle(
    "page.js",
    'export * from "tensorproto/examples"; export { createRecordWriter } from "tensorproto/files";',
  );
  writeFileSync(join(folder, "index.html"), "<title>page</title>");
  const { server, url } = await serveFolder(folder);
  const browser = await launchChromium();
  t.after(() => Promise.all([browser.close(), server.close()]));
  const page = await browser.newPage();
  await page.goto(`${url}/index.html`);
  const sum = (60_000 * 59_999) / 2;
  assert.deepEqual(await page.evaluate(`import("./page.js").then(${writeAndRead})`), {
    plain: sum,
    gzip: sum,
    zlib: sum,
    stream: sum,
    members: 2 * sum,
    cut: [sum, "TRUNCATED"],
  });
});

test("the manual's classifier trains in a page", async (t) => {
  const manual = readFileSync(new URL("../../docs/datasets.md", import.meta.url), "utf8");
  const [, code] = /^## Train on pictures$.*?^```js\n(.*?)^```/ms.exec(manual);
  const inPage = code.replace(
    /const folder = .*/,
    'const folder = new URL("strokes/", location.href);',
  );
  await bundle("train.js", inPage);
  cpSync(fixture("tfds/strokes"), join(folder, "strokes"), { recursive: true });
  writeFileSync(join(folder, "index.html"), "<title>page</title>");
  const { server, url } = await serveFolder(folder);
  const browser = await launchChromium();
  t.after(() => Promise.all([browser.close(), server.close()]));
  const page = await browser.newPage();
  const printed = [];
  page.on("console", (message) => message.type() === "log" && printed.push(message.text()));
  await page.goto(`${url}/index.html`);
  await page.evaluate('import("./train.js").then(() => {})');
  assert.deepEqual(printed, ["across,down,slanted", "true"]);
});
