// What we write, as TensorFlow, NumPy, safetensors and ONNX read it, and ONNX's own test data.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { tensor } from "tensorproto";
import { weightsOf, writeTensors } from "tensorproto/files";
import { decodeOnnxTensor, encodeOnnxTensor } from "tensorproto/onnx";
import { hashOf, list, scratchFolder } from "../files/support.js";
import { failsWith } from "../support/errors.js";
import { TENSORFLOW_DTYPES, Random } from "../support/random.js";

const folder = scratchFolder();
const at = (name) => join(folder, name);
const describe = (one) => [one.dtype, one.shape, hashOf(one)];
const mapValues = (object, convert) =>
  Object.fromEntries(Object.entries(object).map(([name, value]) => [name, convert(value)]));

const python = spawn(process.env.TENSORFLOW_PYTHON, [
  "-B",
  join(import.meta.dirname, "models.py"),
  folder,
]);
let log = "";
python.stderr.on("data", (text) => (log += text));
const ended = once(python, "close");
await Promise.race([once(python.stdout, "data"), ended]);
assert.equal(python.exitCode, null, log);

const random = new Random(7);
function samplesWithout(lacked) {
  const dtypes = TENSORFLOW_DTYPES.filter((dtype) => !lacked.test(dtype));
  const shapes = [[], [0, 2], [3, 1001]];
  return Object.fromEntries(
    dtypes.flatMap((dtype) =>
      shapes.map((shape) => [
        `${dtype}/${shape.length ? shape[0] : "é"}`,
        random.tensor(dtype, shape),
      ]),
    ),
  );
}
const words = tensor(["é", "", "x".repeat(300)]);
const ours = {
  checkpoint: { ...samplesWithout(/^q|int[24]|float[48]/), words },
  npz: { ...samplesWithout(/^q|int[24]|bfloat|float[48]/), words },
  safetensors: samplesWithout(/^q|int[24]|float4|b11|128/),
  onnx: { ...samplesWithout(/^q|b11/), words },
};
// ONNX 1.20 fails on a scalar of 2 bits.
for (const dtype of ["int2", "uint2"]) delete ours.onnx[`${dtype}/é`];
const kernel = tensor([[2], [3]]);

async function edit(source, target) {
  const isKernel = ({ shape }) => String(shape) === "2,1";
  await writeTensors(
    at(target),
    (await list(at(source))).map((entry) => [entry.name, isKernel(entry) ? kernel : entry]),
  );
}

const namesOf = async (path) =>
  weightsOf(await list(at(path)))
    .map(({ name }) => name)
    .sort();
const names = { saved: await namesOf("model.keras"), exported: await namesOf("export") };
try {
  await edit("original", "edited");
  await edit("export/variables/variables", "export/variables/variables");
  await writeTensors(at("ours"), ours.checkpoint);
  await writeTensors(at("ours.npz"), ours.npz);
  await writeTensors(at("ours.safetensors"), ours.safetensors);
  await writeTensors(at("narrow.safetensors"), {
    narrow: tensor([[6, 0.5, -1, 0]], { dtype: "float4_e2m1fn" }),
  });
  Object.entries(ours.onnx).forEach(([name, one], i) =>
    writeFileSync(at(`${i}.onnx.pb`), encodeOnnxTensor(one, { name })),
  );
} finally {
  python.stdin.end();
}
assert.deepEqual(await ended, [0, null], log);
const answer = JSON.parse(readFileSync(at("answer.json"), "utf8"));

test("TensorFlow restores a checkpoint, and loads a SavedModel, in which a weight was edited", () => {
  assert.deepEqual(answer.kernel, [[2], [3]]);
  assert.deepEqual(answer.words, ["é", "", "longer"]);
  assert.deepEqual(answer.exported, [answer.kernel]);
});

test("a .keras file and the model's export give the same names", () => {
  assert.ok(names.saved.includes("sequential/out/kernel"));
  assert.deepEqual(names.saved, names.exported);
});

for (const format of ["checkpoint", "npz", "onnx"]) {
  test(`${format}: its own library reads what we write`, () =>
    assert.deepEqual(answer[format], mapValues(ours[format], describe)));
}

test("safetensors reads what we write", () => {
  const withoutDType = ([, ...rest]) => rest;
  assert.deepEqual(
    mapValues(answer.safetensors, withoutDType),
    mapValues(mapValues(ours.safetensors, describe), withoutDType),
  );
});

test("safetensors reads float4 as we pack it", () =>
  assert.deepEqual(answer.narrow, ["F4", [1, 4], "170a"]));

const LACKED = /^float8_e8m0fnu$/;

test("every tensor in ONNX's test data reads as to_array reads it", async (context) => {
  const cases = Object.entries(answer.onnxTensors);
  assert.ok(cases.length > 5000);
  for (const [path, expected] of cases) {
    const bytes = readFileSync(path);
    const [entry] = await list(bytes);
    if (LACKED.test(expected[0])) {
      assert.throws(() => decodeOnnxTensor(bytes), failsWith("UNSUPPORTED", /FLOAT8E8M0/));
      assert.deepEqual([entry.error.code, entry.shape], ["UNSUPPORTED", expected[1]], path);
    } else {
      assert.deepEqual(describe(decodeOnnxTensor(bytes)), expected, path);
      assert.deepEqual(describe(await entry.read()), expected, path);
    }
  }
  const lacked = cases.filter(([, [dtype]]) => LACKED.test(dtype)).length;
  context.diagnostic(`${cases.length} tensors, of which ${lacked} have dtypes that we lack`);
});

test("every model in ONNX's test data has the initializers and constants that ONNX finds", async (context) => {
  const cases = Object.entries(answer.onnxModels);
  assert.ok(cases.length > 1500);
  for (const [path, expected] of cases) {
    const found = new Set();
    for (const entry of await list(readFileSync(path)))
      found.add(
        String([entry.name, entry.error ? entry.error.code : describe(await entry.read())]),
      );
    for (const [name, ...described] of expected)
      assert.ok(
        found.has(String([name, LACKED.test(described[0]) ? "UNSUPPORTED" : described])),
        `${path}: ${name}`,
      );
  }
  context.diagnostic(`${cases.length} models`);
});
