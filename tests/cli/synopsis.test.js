// `tensorproto FILE` says what a file is, on one screen, and ends with the command that shows more.
import assert from "node:assert/strict";
import { mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { zipSync } from "fflate";
import { encode, tensor } from "tensorproto";
import { createSummaryWriter } from "tensorproto/events";
import { encodeExample } from "tensorproto/examples";
import { writeRecords, writeTensors } from "tensorproto/files";
import { shortenedLines } from "../../dist/present/bytes.js";
import { concat } from "../support/bytes.js";
import { fixture } from "../support/corpus.js";
import { assertFails, run, sample, save, scratch, succeed } from "./support.js";

const png = readFileSync(fixture("logs/image.png"));
const counting = (length, make) => Array.from({ length }, (_, i) => make(i));

/** Asserts that the answer fits a screen, and that the command which it ends with works. */
function look(path) {
  const out = succeed(path);
  const lines = out.trimEnd().split("\n");
  assert.ok(lines.length <= 50, `${lines.length} lines`);
  for (const line of lines.slice(0, -1)) assert.ok(line.length <= 100, line);
  const [, next] = /^[A-Z][a-z ]+: tensorproto (.*)$/.exec(lines.at(-1));
  assert.equal(run(next.split(" ")).status, 0, next);
  return out.replace(/ {2,}/g, " | ");
}

test("a data set: its count, its features and its first records", () => {
  const matrix = encode(
    tensor(
      [
        [1, 2, 3],
        [4, 5, 6],
      ],
      { dtype: "int32" },
    ),
  );
  const records = counting(3000, (i) =>
    encodeExample({
      label: BigInt(i),
      name: `no ${i}`,
      m: matrix,
      ids: counting(i % 3, BigInt).concat(7n),
    }),
  );
  const out = look(save("set.tfrecord", writeRecords(records)));
  assert.match(out, /^a data set of 3,000 records/);
  assert.match(out, /^ids \| int64 \[\?\] \| 7 \| \[0, 7\]$/m);
  assert.match(out, /^name \| string \[\] \| "no 0" \| "no 1"$/m);
  assert.match(out, /^m \| a serialized tensor, int32 \[2, 3\] /m);
  const piped = run(["-"], { input: writeRecords(records) });
  assert.equal(piped.out, succeed("set.tfrecord").replace("set.tfrecord", "-"));
});

test("a data set of many features counts those that the screen leaves out", () => {
  const features = Object.fromEntries(
    counting(500, (i) => [`${"long/".repeat(40)}${i}`, Float32Array.of(1)]),
  );
  const out = look(save("wide.tfrecord", writeRecords([encodeExample(features)])));
  const [, left] = /^and (\d+) more features$/m.exec(out);
  assert.equal(out.match(/float32/g).length + Number(left), 500);
});

test("shards count together, and a TensorFlow Datasets folder names its splits", () => {
  mkdirSync(join(scratch, "shards"));
  const shard = writeRecords([encodeExample({ image: png })]);
  for (const i of [0, 1]) save(`shards/train-0000${i}-of-00002`, shard);
  assert.match(look("shards"), /^a data set of 2 records .*, in 2 files\n[^]*a PNG image, uint8/);
  assert.match(look(fixture("tfds/strokes")), /splits train \(120 records\), test \(30 records\)/);
});

test("damage is reported, and the rest is described", () => {
  const bytes = writeRecords(counting(4, (i) => encodeExample({ x: BigInt(i) })));
  bytes[bytes.length - 6] ^= 1;
  const { status, out, err } = run([save("damaged.tfrecord", bytes)]);
  assert.match(out, /^a data set of 3 records/);
  assert.match(err, /^tensorproto: damaged.tfrecord: record 3: .*checksum[^\n]*\n$/);
  assert.equal(status, 1);
});

test("a log: a line for each run and tag, with those that diverged first", async () => {
  for (const name of ["a", "b"]) {
    const writer = createSummaryWriter(join(scratch, "logs", name));
    const losses = name === "a" ? [5, 2, 5e19] : [3, 1, NaN, NaN];
    losses.forEach((loss, i) => writer.scalar("loss", loss, 10 * i));
    for (let i = 0; i < 60; i++) writer.scalar(`other/${i}`, 1, 0);
    writer.image("samples", png, 0);
    await writer.close();
  }
  const out = look("logs");
  assert.match(out, /^a TensorBoard log of 2 runs and 62 tags/);
  assert.match(out, /NOTE\nb \| loss \| 4 \| 0 to 30 \| 3 \| 1 \| nan \| first NaN at step 20\n/);
  assert.match(out, /^a \| loss \| 3 \| 0 to 20 \| 5 \| 2 \| 5e\+19$/m);
  assert.match(out, /^b \| samples \| images \| 1$/m);
});

test("a SavedModel leads with serving_default, and has none of the saver's constants", () => {
  const out = look(sample("saved_model/tf2"));
  assert.match(out, /^a SavedModel\n15 parameters in 2 weights/);
  assert.match(out, /TYPE\nserving_default \| input \| \w+ \| float32/);
  assert.doesNotMatch(out, /Const|__saved_model_init_op/);
});

test("a Keras model has its input and output, and its optimizer is counted apart", () => {
  const path = fixture("models/sequential.keras");
  const out = look(path);
  const count = (...options) =>
    JSON.parse(succeed("ls", path, "--json", "--weights", ...options)).tensors.reduce(
      (sum, { elements }) => sum + elements,
      0,
    );
  const own = count("--no-optimizer");
  assert.match(out, RegExp(`^${own} parameters`, "m"));
  assert.match(out, RegExp(`^the optimizer's state adds ${count() - own} values`, "m"));
  assert.match(out, /^input \| \w+ \| float32 \[\?, .*\noutput \| \w+ \| a Dense layer/m);
});

test("a quantized model has the scale and zero point of its input", () => {
  assert.match(
    look(fixture("cases/tflite/quantized.tflite")),
    /input .*int8 .*\n \| scale [\d.]+, zero point -?\d+$/m,
  );
});

test("a model's largest weights come first", async () => {
  const weights = counting(200, (i) => [`w${i}`, tensor(new Float32Array(((i * 7) % 200) + 1))]);
  await writeTensors(join(scratch, "many.safetensors"), weights);
  const out = look("many.safetensors");
  assert.match(out, /^20,100 parameters in 200 weights/m);
  assert.match(out, /SIZE\nw57 \| float32 \| \[200\] \| 800 B\n[^]*^and 190 more weights$/m);
});

test("a tall tensor, many tensors and a mixed folder fit a screen", () => {
  assert.match(look(save("tall.pb", encode(tensor(counting(300, (i) => [i, 1]))))), /299/);
  const tensors = writeRecords(counting(500, (i) => tensor([i])));
  assert.match(look(save("tensors.tfrecord", tensors)), /500 records, 500 tensors/);
  assert.match(look(fixture("keras3")), /^classifier\.keras \| a Keras model$/m);
});

test("files that hold no tensors are called what they are", () => {
  const zip = (...names) => zipSync(Object.fromEntries(names.map((name) => [name, png])));
  const task = zip("detector.tflite", "landmarks.tflite");
  const base64 = Buffer.from(encode(tensor(counting(40, Number)))).toString("base64");
  for (const [name, content, pattern] of [
    ["m.zip", zip("m/assets/a", "m/saved_model.pb"), /zipped SavedModel: unzip it, and open "m\/"/],
    ["hand.task", task, /MediaPipe task.*"detector.tflite", "landmarks.tflite"/],
    ["aligned.task", concat(new Uint8Array(2), task), /MediaPipe task/],
    ["m.pt", zip("m/data.pkl"), /a PyTorch file/],
    ["tensor.txt", base64, /base64 text: decode it/],
    ["wrapped.txt", base64.replace(/.{76}/g, "$&\r\n"), /base64 text: decode it/],
    ["picture.txt", png.toString("base64"), /base64 text of a PNG image/],
    ["labels.txt", "Cat1\nDog2\nHorse3\n", /found text that is neither/],
  ]) {
    assertFails([save(name, content)], 1, pattern);
  }
  for (const label of ["cat", "dog"]) {
    mkdirSync(join(scratch, "pictures", label), { recursive: true });
    save(`pictures/${label}/1.png`, png);
  }
  assertFails(["pictures"], 1, /a folder of 2 pictures in 2 folders/);
});

test("long bytes and texts are shortened for reading, and stay JSON", () => {
  const b64 = concat(png.subarray(0, 20), new Uint8Array(980));
  const line = JSON.stringify([
    { b64: Buffer.from(b64).toString("base64") },
    { b64: "AAAA" },
    '"b64":"é'.repeat(200),
  ]);
  const [picture, short, text] = JSON.parse(shortenedLines(line));
  assert.equal(picture.b64, "iVBORw0KGgoAAAAN… (a PNG image, 1.0 kB)");
  assert.equal(short.b64, "AAAA");
  assert.match(text, /^("b64":"é){12}.{4}… \(1\.8 kB\)$/);
});
