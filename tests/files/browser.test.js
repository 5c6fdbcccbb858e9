// A bundle with no configuration reads Files in Chromium as Node reads them from disk.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { build } from "esbuild";
import { launchChromium } from "../support/browser.js";
import { concat, varint } from "../support/bytes.js";
import { serveFolder } from "../support/static-server.js";
import { dataBlockOf, table } from "./formats.js";
import { filesOf, readAll, readSample, sample, scratchFolder } from "./support.js";

const folder = scratchFolder();

/** The same table, with its block as one Snappy literal. */
function withSnappy(index) {
  const plain = dataBlockOf(index);
  const length = plain.length - 1;
  return table(concat(varint(plain.length), Uint8Array.of(61 << 2, length, length >> 8), plain), 1);
}

const summarize = (tensors) => tensors.map(({ dtype, shape, data }) => `${dtype} ${shape} ${data}`);

test("open works in a browser", async (t) => {
  const records = readSample("tfrecord/tensors.tfrecord");
  const cases = [
    [new File([gzipSync(records.subarray(0, 999)), gzipSync(records.subarray(999))], "members")],
    [new File([readSample("graph/frozen.pbtxt")], "text")],
    [
      new File([withSnappy(readSample("checkpoint_v2/grid/ckpt.index"))], "c.index"),
      new File(
        [readSample("checkpoint_v2/grid/ckpt.data-00000-of-00001")],
        "c.data-00000-of-00001",
      ),
    ],
    filesOf(sample("saved_model/tf2")),
  ];
  const contents = 'import { open } from "tensorproto/files"; globalThis.openFile = open;';
  const stdin = { contents, resolveDir: import.meta.dirname };
  await build({ stdin, bundle: true, format: "esm", outfile: join(folder, "bundle.js") });
  writeFileSync(join(folder, "index.html"), '<script type="module" src="bundle.js"></script>');
  const { server, url } = await serveFolder(folder);
  const browser = await launchChromium();
  t.after(() => Promise.all([browser.close(), server.close()]));
  const page = await browser.newPage();
  await page.goto(`${url}/index.html`);

  for (const files of cases) {
    const plain = files.map(async (file) => [
      file.webkitRelativePath ?? file.name,
      [...new Uint8Array(await file.arrayBuffer())],
    ]);
    const found = await page.evaluate(
      async (given) => {
        const source = given.map(([name, bytes]) => new File([Uint8Array.from(bytes)], name));
        const tensors = [];
        for await (const entry of await globalThis.openFile(source))
          tensors.push(await entry.read());
        return tensors;
      },
      await Promise.all(plain),
    );
    assert.deepEqual(summarize(found), summarize(await readAll(files)));
  }
  const refusal = () => globalThis.openFile("model.pb").catch(({ code }) => code);
  assert.equal(await page.evaluate(refusal), "UNSUPPORTED");
});
