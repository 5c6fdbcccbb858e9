import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { extname } from "node:path";
import { encode, tensor } from "tensorproto";
import { writeRecords } from "tensorproto/files";
import { toJson } from "tensorproto/messages";
import { fixture } from "../support/corpus.js";
import {
  assertSelected,
  chooseEntry,
  eventually,
  pageTests,
  paste,
  pick,
  pickFolder,
  startView,
} from "../support/inspector.js";

const test = pageTests();
const file = (path) => fixture(`files/${path}`);
const { files: MANIFEST } = JSON.parse(readFileSync(file("manifest.json"), "utf8"));
const tensorsIn = (path) => MANIFEST.find((entry) => entry.path.startsWith(path)).tensors;

const restart = (page) => page.getByRole("button", { name: /back to the start/ }).click();
const assertCount = (page, count) =>
  eventually(page.locator(".entry-count"), `${count.toLocaleString("en")} tensors`);

test("reads every notation of pasted bytes and text", async (page) => {
  const pair = tensor([39, -2], { dtype: "int16" });
  const bytes = Buffer.from(encode(pair));
  const pairs = bytes.toString("hex").match(/../g);
  const literal = String.raw`b"\x08\x05\x12\x04\x12\x02\x08\x02\"\x04'\x00\xfe\xff"`;
  for (const text of [
    pairs.join(""),
    `\ufeff ${pairs.join(" ").toUpperCase()}\r\n`,
    pairs.map((digits) => `0x${digits.replace(/^0/, "")}`).join(", "),
    `<Buffer ${pairs.join(" ")}>`,
    `00000000: 0805 1204 1202 0802 2204 2700 feff       ........".'...`,
    `00000000  08 05 12 04 12 02 08 02  22 04 27 00 fe ff        |........".'...|\n0000000e`,
    `"${bytes.toString("base64")}"`,
    bytes.toString("base64url").replace(/.{8}/, "$&\n"),
    literal,
    String.raw`b'\10\5\22\4\22\2\b\2' b'"\4\'\0\376\377'`,
    `<tf.Tensor: shape=(), dtype=string, numpy=${literal}>`,
    `tf.Tensor(${literal}, shape=(), dtype=string)`,
    "dtype: DT_INT16\r\ntensor_shape { dim { size: 2 } }\r\nint_val: [39, -2]",
    `\`\`\`json\n${JSON.stringify(toJson(pair))}\n\`\`\``,
  ]) {
    await paste(page, text);
    await eventually(page.getByRole("gridcell"), ["39", "-2"]).catch((cause) => {
      throw new Error(text, { cause });
    });
    await restart(page);
  }
});

test("says why pasted text cannot be read, and keeps the text and the open tensor", async (page) => {
  await pick(page, file("tfrecord/tensors.tfrecord"));
  await assertCount(page, 19);
  for (const [text, cause] of [
    ["08 01 1", /hex digits in pairs, found 5/],
    ["b'\\x08", /no closing quote/],
    ["b'\\x0'", /two hex digits/],
    ["b'é'", /only ASCII/],
    ["CAESx", /base64/],
    ["00000000  08 05\n*\n00000020  00", /hexdump leaves out/],
    ["dtype: DT_FLOT", /line 1.*DT_FLOT/],
    ['{"dtype": }', /JSON/],
    [" ", /empty/],
  ]) {
    await paste(page, text);
    await eventually(page.getByRole("alert"), cause);
    assert.equal(await page.locator("textarea").inputValue(), text);
  }
  await page.keyboard.press("Escape");
  await chooseEntry(page, "complex128");
  await eventually(page.locator(".summary code"), "complex128 [5, 4]");
});

test("takes a paste or a drop anywhere on the page", async (page) => {
  await page.getByRole("heading", { level: 1 }).waitFor();
  await page.evaluate(() => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", "dtype: DT_INT32 int_val: 7");
    document.body.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
  });
  await eventually(page.getByRole("gridcell"), ["7"]);

  const session = await page.context().newCDPSession(page);
  const data = { items: [], files: [file("saved_model/tf2")], dragOperationsMask: 1 };
  for (const type of ["dragEnter", "dragOver", "drop"]) {
    await session.send("Input.dispatchDragEvent", { type, x: 400, y: 300, data });
  }
  await assertCount(page, tensorsIn("saved_model/tf2").length);
});

test("lists what TensorFlow finds in each folder and file", async (page) => {
  for (const path of [
    "saved_model/tf1",
    "checkpoint_v1/sharded",
    "checkpoint_v2/sharded",
    "checkpoint_v2/object",
    "checkpoint_v2/many_keys",
  ]) {
    await pickFolder(page, file(path));
    await assertCount(page, tensorsIn(path).length);
    await restart(page);
  }
  for (const path of [
    "tfrecord/examples.tfrecord",
    "tfrecord/tensors.tfrecord.gz",
    "graph/frozen.pbtxt",
    "serving/predict_request.grpc",
  ]) {
    await pick(page, file(path));
    await assertCount(page, tensorsIn(path).length);
    await restart(page);
  }
});

test("lists unrelated files together, and a bad one among them", async (page) => {
  const shard = (n) => ({ name: `data-0000${n}-of-00002`, bytes: writeRecords([tensor([n])]) });
  const twin = (n) => ({ name: "twin.pb", bytes: encode(tensor([n])) });
  await pick(page, shard(0), shard(1), twin(5), twin(6), {
    name: "notes.txt",
    bytes: "some words",
  });
  await eventually(page.locator(".entry-name"), [
    "record 0",
    "record 0",
    "notes.txt",
    "twin.pb",
    "twin.pb",
  ]);
  await page.getByRole("option").last().click();
  await assertSelected(page, "[0]", "6");
  await chooseEntry(page, "unreadable");
  await eventually(page.getByRole("alert"), /expected/);
});

test("searches the list, and walks it by keyboard", async (page) => {
  await pick(page, file("tfrecord/tensors.tfrecord"));
  await chooseEntry(page, "UINT [2,");
  await eventually(page.locator(".entry-count"), "3 of 19 tensors");
  await eventually(page.locator(".summary code"), "uint16 [2, 4, 4]");
  await page.getByRole("listbox").press("ArrowDown");
  await eventually(page.locator(".summary code"), "uint32 [2, 3, 2]");
  await page.keyboard.press("End");
  await eventually(page.locator(".summary code"), "uint64 [2, 5]");
});

test("shows signatures as tables", async (page) => {
  await pickFolder(page, file("saved_model/tf1"));
  await page.getByRole("button", { name: "Signatures", exact: true }).click();
  const graphs = MANIFEST.find(({ path }) => path === "saved_model/tf1").meta_graphs;
  const signatures = graphs.flatMap(({ signatures }) => Object.entries(signatures));
  await eventually(() => page.getByRole("table").count(), signatures.length);
  for (const [name, { inputs = {}, outputs = {} }] of signatures) {
    const text = await page.getByRole("group", { name, exact: true }).allTextContents();
    for (const [key, info] of Object.entries({ ...inputs, ...outputs })) {
      const stated = info.name ?? info.cooSparse?.valuesTensorName ?? "composite: RaggedTensorSpec";
      assert.ok(
        text.some((table) => table.includes(key) && table.includes(stated)),
        key,
      );
    }
  }
  assert.match(await page.locator("main").textContent(), /unknown rank/);
});

test("draws a partitioned variable's slices on its shape", async (page) => {
  await pickFolder(page, file("checkpoint_v2/grid"));
  await chooseEntry(page, "grid float32");
  const slices = page.locator(".partition button");
  await eventually(slices, ["0:71, 0:3", "0:71, 3:5", "71:150, 0:3", "71:150, 3:5"]);
  const [whole, last] = [
    await page.locator(".partition").boundingBox(),
    await slices.last().boundingBox(),
  ];
  assert.ok(Math.abs(last.x - whole.x - (whole.width * 3) / 5) < 1);
  assert.ok(Math.abs(last.height - (whole.height * 79) / 150) < 1);
  await slices.last().click();
  await assertSelected(page, "[71, 3]");
});

test("opens the command's file at once, by range requests", async (page, t) => {
  const { url, stop } = await startView([file("checkpoint_v2/sharded/ckpt"), "--no-open"]);
  t.after(stop);
  const statuses = new Set();
  page.on(
    "response",
    (response) => /files\/\d/.test(response.url()) && statuses.add(response.status()),
  );
  await page.goto(url);
  await assertCount(page, tensorsIn("checkpoint_v2/sharded").length);
  await page.locator(".summary").waitFor();
  assert.deepEqual([...statuses], [206]);
});

test("opens every sample from a folder of a plain static host", async (page, t) => {
  const types = {
    ".html": "text/html",
    ".js": "text/javascript",
    ".css": "text/css",
    ".svg": "image/svg+xml",
  };
  const host = createServer(({ url }, response) => {
    const path = url.replace("/some/folder/", "../../dist/web/");
    response.setHeader("content-type", types[extname(path)] ?? "application/octet-stream");
    response.end(readFileSync(new URL(path, import.meta.url)));
  });
  await once(host.listen(0, "127.0.0.1"), "listening");
  t.after(() => host.close());
  await page.goto(`http://127.0.0.1:${host.address().port}/some/folder/index.html`);
  const views = {
    Matrix: "Heatmap",
    Image: "Image",
    "Batch of digits": "Image",
    "Convolution filters": "Image",
    SavedModel: "Tree",
    Checkpoint: "Tree",
    "Event log": "Scalars",
    Examples: "Records",
    "Many dtypes": "Values",
    TensorList: "Tree",
    "Repeated value": "Bytes",
  };
  await eventually(page.locator(".samples b"), [...Object.keys(views), "Broken bytes"]);
  for (const [sample, view] of Object.entries(views)) {
    await page.locator(".samples").getByText(sample, { exact: true }).click();
    await eventually(page.getByRole("tab", { selected: true }), view);
    await restart(page);
  }
});
