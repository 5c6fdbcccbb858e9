// Models that TensorFlow's converter wrote, against what its interpreter reads from them.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { compare, slice } from "tensorproto";
import { open, pairWeights, weightsOf } from "tensorproto/files";
import { fixture } from "../support/corpus.js";
import { failsWith } from "../support/errors.js";
import { hashOf, list, watched } from "./support.js";

const model = (name) => fixture(`tflite/${name}.tflite`);
const bytesOf = (name) => readFileSync(model(name));
const EXPECTED = JSON.parse(readFileSync(fixture("tflite/expected.json"), "utf8"));
const describe = (tensor) => [tensor.dtype, tensor.shape, hashOf(tensor)];
const weightsIn = async (name) => weightsOf(await list(model(name)));
const HIDDEN = "net_1/hidden_1/filter";
const hiddenOf = async (name) => (await open(model(name))).get(HIDDEN);

for (const [path, constants] of Object.entries(EXPECTED)) {
  test(`${path} has the constants that the interpreter has`, async () => {
    // The interpreter gives no values for a sparse constant.
    const entries = (await list(fixture(`tflite/${path}`))).filter(
      ({ aliases, source }) =>
        source === "const" && (path !== "sparse.tflite" || aliases?.[0] !== HIDDEN),
    );
    const found = [];
    for (const entry of entries) {
      const one = { name: entry.name, stored: describe(await entry.read()) };
      if (entry.quantization) one.dequantized = describe(await entry.read({ dequantize: true }));
      found.push(one);
    }
    const byName = (a, b) => a.name.localeCompare(b.name);
    assert.deepEqual(found.sort(byName), constants.toSorted(byName));
  });
}

test("weights are listed in the order in which the operations use them", async () => {
  const layers = ["net_1/conv_1", "net_1/depth_1", "net_1/hidden_1", "output"];
  for (const name of ["float", "half", "int8"]) {
    assert.deepEqual(
      (await weightsIn(name)).map((weight) => weight.name),
      layers.flatMap((layer) => [`${layer}/filter`, `${layer}/bias`]),
    );
  }
});

test("a slice is dequantized with the scales of its own channels", async () => {
  const entries = [await hiddenOf("int4"), ...(await list(model("int8")))];
  const byChannel = entries.filter(({ quantization }) => quantization?.scales.length > 1);
  assert.deepEqual(
    new Set(byChannel.map(({ quantization }) => quantization.axis)),
    new Set([0, 3]),
  );
  for (const entry of byChannel) {
    const whole = await entry.read({ dequantize: true });
    for (const part of ["[..., 1:3]", "[-1]"]) {
      assert.deepEqual(await entry.read({ dequantize: true, slice: part }), slice(whole, part));
    }
  }
});

test("dequantize gives float32 within the limit, and leaves other values as they are", async () => {
  for (const entry of [await hiddenOf("half"), await hiddenOf("int8")]) {
    assert.equal((await entry.read({ dequantize: true, dtype: "float32" })).dtype, "float32");
    await assert.rejects(entry.read({ dtype: "float32" }), failsWith("DTYPE_MISMATCH"));
    await assert.rejects(
      entry.read({ dequantize: true, maxBytes: 3000 }),
      failsWith("LIMIT_EXCEEDED"),
    );
  }
  const sizes = (await list(model("int8"))).find(({ quantization }) => !quantization);
  assert.deepEqual(await sizes.read({ dequantize: true }), await sizes.read());
});

for (const [name, atol] of [
  ["half", 1e-3],
  ["dynamic", 1e-2],
  ["int8", 1e-2],
  ["int4", 0.2],
  ["outside", 0],
]) {
  test(`each weight of ${name} pairs by name with the float model's`, async () => {
    const { pairs, byPosition, onlyA, onlyB } = pairWeights(
      await weightsIn("float"),
      await weightsIn(name),
    );
    assert.deepEqual([pairs.length, byPosition, onlyA, onlyB], [8, [], [], []]);
    for (const [float, other] of pairs) {
      const [a, b] = [await float.entry.read(), await other.entry.read({ dequantize: true })];
      assert.equal(compare(a, b, { atol }).mismatches, 0, float.name);
    }
  });
}

test("a sparse constant has the float model's values where it was not pruned", async () => {
  const { data: pruned } = await (await hiddenOf("sparse")).read();
  const { data: whole } = await (await hiddenOf("float")).read();
  const kept = pruned.filter((value) => value !== 0).length;
  assert.ok(kept > 80 && kept < 140, `${kept} values`);
  assert.ok(pruned.every((value, i) => value === 0 || value === whole[i]));
});

test("signatures, subgraphs, metadata and associated files", async () => {
  const branches = await open(model("branches"));
  const { choose, label } = branches.metaGraphs[0].signatures;
  assert.deepEqual([choose.inputs.x.dtype, choose.inputs.x.shape], ["float32", [null, 2]]);
  assert.deepEqual([label.outputs.word.dtype, label.inputs.i.shape], ["string", []]);
  assert.equal((await branches.get("Const1")).function, "label");

  const quantized = await open(model("int8"));
  const {
    description,
    min_runtime_version: version,
    CONVERSION_METADATA: binary,
  } = quantized.metadata;
  assert.deepEqual([description, version], ["MLIR Converted.", "1.14.0"]);
  assert.match(binary, /^base64:DAAAAAgA/);
  const { unlisted } = await quantized.summary();
  assert.equal(unlisted.find(({ what }) => what === "associated files").count, 1);
});

test("listing reads little of a model whose buffer is large", async () => {
  const small = bytesOf("float");
  const { data } = await (await hiddenOf("float")).read();
  // The buffer's offset comes just before its length, and now leads to a longer one at the end.
  const offsetAt = small.indexOf(Buffer.from(data.buffer)) - 8;
  const large = Buffer.concat([small, Buffer.alloc(4 + 4e6, 1)]);
  large.writeUInt32LE(small.length - offsetAt, offsetAt);
  large.writeUInt32LE(4e6, small.length);
  const source = watched("large.tflite", large);
  const { data: moved } = await (await (await open(source)).get(HIDDEN)).read();
  assert.deepEqual(new Set(new Uint8Array(moved.buffer)), new Set([1]));
  assert.ok(source.total < 100_000, `${source.total} bytes`);
});

test("a model that is cut short is refused, or the constants that it lacks", async () => {
  await assert.rejects(open(bytesOf("float").subarray(0, -9)), failsWith("MALFORMED", /cut short/));
  const errors = (await list(bytesOf("outside").subarray(0, -400))).map(({ error }) => error?.code);
  assert.deepEqual(errors.filter(Boolean), Array(3).fill("TRUNCATED"));
});
