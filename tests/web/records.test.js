import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { crc32, deflateSync, gzipSync } from "node:zlib";
import { encode, tensor } from "tensorproto";
import { encodeExample, encodeSequenceExample } from "tensorproto/examples";
import { writeRecords } from "tensorproto/files";
import { fixture } from "../support/corpus.js";
import {
  colourAt,
  enter,
  eventually,
  folderOf,
  heading,
  openTab,
  pageTests,
  pick,
  pickFolder,
  pixelsOf,
  press,
  showTensor,
  toDisk,
  view,
} from "../support/inspector.js";
import { pictureOf } from "./logs.js";

const test = pageTests();
const current = (page) => page.locator("tr[aria-current=true] > *");
const numbered = (count, first = 0) =>
  writeRecords(
    Array.from({ length: count }, (_, i) =>
      encodeExample({ id: BigInt(first + i), pad: new Uint8Array(500).fill(255) }),
    ),
  );

/** A square PNG of one channel, which a browser's canvas cannot write. */
function greyPng(values, side) {
  const word = (value) => Buffer.from(value.toString(16).padStart(8, "0"), "hex");
  const chunk = (type, ...parts) => {
    const body = Buffer.concat([Buffer.from(type), ...parts]);
    return [word(body.length - 4), body, word(crc32(body))];
  };
  const rows = [...values].flatMap((value, at) => (at % side === 0 ? [0, value] : [value]));
  return Buffer.concat([
    Buffer.from("89504e470d0a1a0a", "hex"),
    ...chunk("IHDR", word(side), word(side), Buffer.of(8, 0, 0, 0, 0)),
    ...chunk("IDAT", deflateSync(Buffer.from(rows))),
    ...chunk("IEND"),
  ]);
}

test("a data set opens as a table with thumbnails and a schema", async (page) => {
  const image = await pictureOf(page, 12, 8);
  const emb = encode(tensor([[1, 2]], { dtype: "float32" }));
  const records = [
    encodeExample({ emb, image, text: "né <b>", tokens: new BigInt64Array(9) }),
    encodeExample({ emb, image, tokens: BigInt64Array.of(4n, 5n) }),
  ];
  await pick(page, { name: "train.tfrecord", bytes: writeRecords(records) });
  await eventually(page.locator(".summary b"), "2 records");
  await eventually(page.getByRole("columnheader"), [
    "Record",
    "emb a serialized tensor, float32 [1, 2]",
    "image a PNG image, uint8 [8, 12, 4]",
    "text string [?]",
    "tokens int64 [?]",
  ]);
  const cells = (row) => async () =>
    (await page.locator("tbody tr").nth(row).getByRole("cell").allTextContents()).map((text) =>
      text.trim(),
    );
  await eventually(cells(0), [
    "1, 2 tensor, float32 [1, 2]",
    "",
    "né <b>",
    "0, 0, 0, 0, 0, 0, … 9 values",
  ]);
  await eventually(cells(1), ["1, 2 tensor, float32 [1, 2]", "", "–", "4, 5"]);
  await eventually(
    () =>
      page.locator("tbody img").evaluateAll((all) => all.map(({ naturalWidth }) => naturalWidth)),
    [12, 12],
  );
  await page.getByTitle("Show emb").last().click();
  await eventually(page.locator(".summary code"), "float32 [1, 2]");
  await eventually(page.getByRole("region", { name: "Source" }), /Record1/);
  await page.goBack();
  await eventually(current(page).first(), "1");
  await openTab(page, "Schema");
  await eventually(page.getByRole("rowheader"), ["emb", "image", "text", "tokens"]);
});

test("goes to any record, forwards and back, compressed or not", async (page) => {
  const bytes = numbered(6000);
  for (const file of [
    { name: "plain.tfrecord", bytes },
    { name: "packed.tfrecord.gz", bytes: gzipSync(bytes) },
  ]) {
    await pick(page, file);
    await eventually(heading(page), file.name);
    await eventually(page.locator(".summary b"), "6,000 records");
    for (const record of ["5,999", "2222", "4100", "3"]) {
      await enter(page, "Go to record", record);
      const number = record.replace(",", "");
      await eventually(current(page), [number, `${number} `, "(500 B) "]);
    }
    await press(page, "Next page");
    await eventually(current(page).nth(1), "25 ");
    await enter(page, "Go to record", "6000");
    await eventually(page.getByRole("alert"), 'Expected a record from 0 to 5,999, found "6000".');
  }
});

test("shards are counted together, and a damaged record keeps its number", async (page) => {
  const damaged = numbered(3, 5);
  damaged[Math.floor(damaged.length / 2)] ^= 1;
  await pick(
    page,
    { name: "d-00000-of-00002", bytes: numbered(5) },
    { name: "d-00001-of-00002", bytes: damaged },
  );
  await eventually(page.locator(".summary"), /^8 records in 2 files/);
  await eventually(page.locator("tbody tr"), /\n44 .*\n55 .*\n6.*checksum.*\n77 [^\n]*$/);
  await eventually(page.locator(".entry-count"), /tensors$/);
  await eventually(page.getByRole("region", { name: "Notices" }).locator("b"), [
    "d-00001-of-00002",
  ]);
});

test("shards are numbered and summed up as one table", async (page) => {
  const shards = [0, 1, 2, 3].map((shard) => ({
    name: `train-0000${shard}-of-00004`,
    bytes: numbered(380, 380 * shard),
  }));
  await pick(page, ...shards, { name: "valid.tfrecord", bytes: numbered(7) });
  await eventually(heading(page), "train-*-of-00004");
  await eventually(page.locator(".pager"), /0–24 of 1,520/);
  await eventually(page.locator(".column-summaries td").nth(1), "0 to 1519");
  await enter(page, "Go to record", "1130");
  await eventually(current(page).nth(1), "1130 ");
  await eventually(
    page.locator(".table-note"),
    "The headings sum up all 1,520 records. This page is records 365 to 379 of train-00002-of-00004 and records 0 to 9 of train-00003-of-00004.",
  );
  await page.getByTitle("Show id").last().click();
  await eventually(page.locator(".selected output"), "1149");
  await page.goBack();
  await page.getByRole("combobox").selectOption("valid.tfrecord");
  await eventually(page.locator(".summary b"), "7 records");
});

test("each integer has a bar of its own", async (page) => {
  await pick(page, fixture("cases/inspector/balanced.tfrecord"));
  const bars = () => page.locator(".column-summaries path").first().getAttribute("d");
  await eventually(async () => (await bars()).match(/v[^M]+/g), Array(50).fill("v-1"));
});

test("the search narrows the table, and the page of features outlasts a reload", async (page, t) => {
  const features = Array.from({ length: 70 }, (_, i) => [`f${String(i).padStart(2, "0")}`, 1n]);
  const bytes = writeRecords(Array(3).fill(encodeExample(Object.fromEntries(features))));
  await view(page, t, toDisk({ name: "wide.tfrecord", bytes }));
  await page.getByRole("group", { name: "Features" }).getByLabel("Next page").click();
  await eventually(() => page.url(), /features=2/);
  await page.reload();
  await eventually(page.getByRole("columnheader").nth(1), "f30 int64 []");
  await page.getByRole("searchbox").fill("f42 record 1");
  await eventually(page.getByRole("columnheader"), ["Record", "f42 int64 []"]);
  await eventually(page.getByRole("rowheader"), ["1"]);
});

test("SequenceExamples are summed up over all their steps", async (page) => {
  const records = [
    { context: { user: 3n }, featureLists: { clicks: [1n, 9n], words: ["a", "a"] } },
    { context: { user: 4n }, featureLists: { clicks: [-2n] } },
  ].map((record) => encodeSequenceExample(record));
  await pick(page, { name: "s.tfrecord", bytes: writeRecords(records) });
  await eventually(page.locator(".column-summaries td"), [
    "",
    "3 to 4",
    "-2 to 9",
    "a × 21 missing",
  ]);
});

test("a label lists every class with its count, also the empty ones", async (page) => {
  const source = fixture("cases/data-sets/tfds/shapes/1.0.0");
  const files = Object.fromEntries(
    readdirSync(source).map((name) => [name, readFileSync(join(source, name))]),
  );
  const labelled = (...labels) => writeRecords(labels.map((label) => encodeExample({ label })));
  files["shapes-test.tfrecord-00000-of-00002"] = labelled(0n, 0n);
  files["shapes-test.tfrecord-00001-of-00002"] = labelled(0n, 2n, -1n);
  await pickFolder(page, folderOf("shapes", files));
  await page.getByRole("button", { name: "test 5" }).click();
  await eventually(page.getByRole("list", { name: "Classes" }).getByRole("listitem"), [
    "ring 3",
    "bar 0",
    "dot 1",
    "-1 (no class) 1",
  ]);
});

test("a mask of 0 and 1 is not all black, as a tensor or as a PNG", async (page) => {
  const mask = Uint8Array.from({ length: 144 }, (_, i) => Number(i >= 72));
  const corners = async (canvas) => {
    const pixels = await pixelsOf(canvas);
    return [colourAt(pixels, 0, 0)[0], colourAt(pixels, 11, 11)[0]];
  };
  await showTensor(page, tensor(mask, [12, 12, 1]));
  await eventually(() => corners(page.locator(".tile canvas")), [0, 255]);
  const png = greyPng(mask, 12);
  await pick(page, { name: "m.tfrecord", bytes: writeRecords([encodeExample({ mask: png })]) });
  await eventually(() => corners(page.locator(".cell canvas")), [0, 255]);
  await page.getByTitle("Show mask").click();
  await eventually(() => corners(page.locator(".preview canvas")), [0, 255]);
  await eventually(page.locator("figcaption"), /PNG 12 × 12, white is 1/);
});

test("SequenceExamples show their feature lists", async (page) => {
  await pick(page, fixture("files/tfrecord/sequence_examples.tfrecord"));
  await eventually(page.locator("thead"), /by step/);
  await eventually(page.locator("tbody"), /first of \d+ steps/);
});

test("columns are headed by their histograms and missing counts", async (page) => {
  const features = { price: { dtype: "float32", default: 0 }, kind: { dtype: "string" } };
  const rows = [{ kind: "a", price: 1.5 }, { kind: "a", price: 4.5 }, { kind: "b" }];
  await pick(page, {
    name: "t.tfrecord",
    bytes: writeRecords(rows.map((row) => encodeExample(row, { features }))),
  });
  await eventually(page.locator(".column-summaries td"), ["", "a × 2", "1.5 to 4.51 missing"]);
  await eventually(() => page.locator(".column-summaries svg").count(), 2);
});

test("a TensorFlow Datasets folder shows its splits and label names", async (page) => {
  await pickFolder(page, fixture("cases/data-sets/tfds/shapes/1.0.0"));
  const splits = page.getByRole("group", { name: "Splits" }).getByRole("button");
  await eventually(async () => (await splits.allTextContents()).sort(), ["test 5", "train 12"]);
  await splits.filter({ hasText: "test" }).click();
  await eventually(page.getByTitle("Show label").first(), "1 bar");
});

test("serialized pictures, raw pixels and WebP get thumbnails", async (page) => {
  const pixels = Uint8Array.from({ length: 28 * 28 }, (_, i) => i);
  const record = encodeExample({
    height: 28n,
    width: 28n,
    raw: pixels,
    serialized: encode(tensor(pixels, { shape: [28, 28] })),
    webp: await pictureOf(page, 12, 8, "image/webp"),
  });
  await pick(page, { name: "t.tfrecord", bytes: writeRecords([record]) });
  for (const name of ["raw", "serialized", "webp"])
    await page.getByTitle(`Show ${name}`).locator("canvas, img").waitFor();
});
