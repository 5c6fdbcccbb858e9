import { gzipSync } from "node:zlib";
import { encode, tensor } from "tensorproto";
import { encodeExample } from "tensorproto/examples";
import { writeRecords } from "tensorproto/files";
import { fixture } from "../support/corpus.js";
import {
  enter,
  eventually,
  heading,
  openTab,
  pageTests,
  pick,
  pickFolder,
  press,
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
    "emb string []",
    "image string []",
    "text string ragged",
    "tokens int64 ragged",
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
  await page.getByRole("combobox").selectOption("d-00001-of-00002");
  await eventually(page.locator("tbody tr"), /^05 .*\n1.*checksum.*\n27 /);
  await eventually(page.locator(".entry-count"), /tensors$/);
  await eventually(page.getByRole("region", { name: "Notices" }).locator("b"), [
    "d-00001-of-00002",
  ]);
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
