// The parts of TFLite that are newer than TensorFlow 2.19's converter, and what users need to run a model.
import assert from "node:assert/strict";
import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { slice, tensor, toArray } from "tensorproto";
import { open, updateWeights, weightsOf } from "tensorproto/files";
import { run, scratch } from "../cli/support.js";
import { fixture } from "../support/corpus.js";
import { failsWith } from "../support/errors.js";
import { aCase, list } from "./support.js";

const model = (name) => aCase(`tflite/${name}.tflite`);
const read = async (source, name, options) => (await (await open(source)).get(name)).read(options);
const valuesOf = async (...args) => toArray(await read(...args));
const dequantize = true;
/** Where the multi-axis models say which kind of quantization their weight has. */
const KIND_OF_DETAILS_AT = 367;

function saved(name, bytes) {
  writeFileSync(join(scratch, name), bytes);
  return join(scratch, name);
}

describe("external buffers", () => {
  test("are read from their files and offsets, and compared", async () => {
    assert.deepEqual(await valuesOf(model("external"), "w"), [1, 2, 3, 4]);
    assert.deepEqual(await valuesOf(model("external_other"), "w"), [4, 5, 6, 7]);
    assert.equal(run(["diff", model("external"), model("external_other")]).status, 1);
  });

  test("are an error where their file is missing", async () => {
    const lone = join(scratch, "lone.tflite");
    copyFileSync(model("external"), lone);
    await assert.rejects(read(lone, "w"), failsWith("NOT_FOUND", /weights\.bin/));
    assert.equal(run(["diff", lone, lone]).status, 2);
  });

  test("are changed in a copy of their file", async () => {
    const target = join(scratch, "updated/external_other.tflite");
    await updateWeights(model("external_other"), target, { w: tensor([9, 8, 7, 6]) });
    assert.deepEqual(await valuesOf(target, "w"), [9, 8, 7, 6]);
  });
});

test("the narrow integers and the 8-bit floats are read", async () => {
  const found = {};
  for (const entry of await list(model("types")))
    found[entry.name] = [entry.dtype, toArray(await entry.read())];
  assert.deepEqual(found, {
    u4: ["uint4", [0, 1, 2, 3]],
    e4m3: ["float8_e4m3fn", [1, 2, 3, 4]],
    e5m2: ["float8_e5m2", [0.5, 2, 4, 8]],
    i2: ["int2", [0, 1, -2, -1]],
  });
});

describe("quantization", () => {
  test("by blocks names its scales, and is undone", async () => {
    const { quantization } = await (await open(model("blockwise"))).get("w");
    assert.deepEqual(quantization.blocks, { shape: [1, 2], scales: "w_scales" });
    assert.deepEqual(await valuesOf(model("blockwise"), "w", { dequantize }), [[1, 2, 6, 8]]);
  });

  test("by blocks with zero points gives NumPy's values, also for a slice", async () => {
    const path = fixture("tflite/blocks.tflite");
    const expected = await read(path, "expected");
    assert.deepEqual(await read(path, "weight", { dequantize }), expected);
    for (const part of ["[1]", "[:, 1:, 2:7]", "[1, 2, 7]", "[..., 4:4]"]) {
      const found = await read(path, "weight", { dequantize, slice: part });
      assert.deepEqual(found, slice(expected, part), part);
    }
  });

  test("along several axes goes by those axes", async () => {
    const [rows, columns] = [model("multiaxis0"), model("multiaxis1")];
    assert.deepEqual((await valuesOf(rows, "w", { dequantize })).flat(), [1, 2, 6, 8]);
    assert.deepEqual((await valuesOf(columns, "w", { dequantize })).flat(), [1, 4, 3, 8]);
    assert.equal(run(["diff", rows, columns]).status, 1);
  });

  test("along several axes has its blocks where the scales' shape shows, or is refused", async () => {
    const path = fixture("tflite/blocks.tflite");
    const secondRow = (name) => valuesOf(path, name, { dequantize, slice: "[1]" });
    assert.deepEqual(await secondRow("by_rows"), [0, 1, 2, 3]);
    assert.deepEqual(await secondRow("by_columns"), [2, 2, 3, 3]);
    await assert.rejects(secondRow("either"), failsWith("UNSUPPORTED"));
  });

  test("of an unknown kind is not undone, and does not compare as the same", async () => {
    // The one byte that differs between the two files lies in a list of the unknown table.
    const [a, b] = ["multiaxis0", "multiaxis1"].map((name) => {
      const bytes = readFileSync(model(name));
      bytes[KIND_OF_DETAILS_AT] = 9;
      return saved(`unknown_${name}.tflite`, bytes);
    });
    await assert.rejects(read(a, "w", { dequantize }), failsWith("UNSUPPORTED", /another kind/));
    const { status, out } = run(["diff", a, b]);
    assert.deepEqual([status, /unknown parts/.test(out)], [1, true]);
    assert.equal(run(["diff", a, a]).status, 0);
  });
});

test("what TensorFlow's converter writes has no unknown parts", async () => {
  for (const name of ["float", "int8", "sparse", "outside", "branches"]) {
    const { unlisted } = await (await open(fixture(`tflite/${name}.tflite`))).summary();
    assert.ok(!unlisted.some(({ what }) => what === "unknown parts"), name);
  }
});

describe("inputs and outputs", () => {
  test("have their scale and zero point, which ls shows", async () => {
    const { signatures } = (await open(model("quantized"))).metaGraphs[0];
    assert.deepEqual(Object.keys(signatures), ["serving_default"]);
    const [{ quantization }] = Object.values(signatures.serving_default.outputs);
    assert.deepEqual([...quantization.zeroPoints], [64n]);
    const { out } = run(["ls", model("quantized")]);
    assert.match(out, /input .*scale 0\.00391742, zero point 0\b/);
    assert.match(out, /output .*scale 0\.00320465, zero point 64\b/);
    const json = JSON.parse(run(["ls", model("quantized"), "--json"]).out);
    const [output] = Object.values(json.metaGraphs[0].signatures.serving_default.outputs);
    assert.deepEqual(output.quantization.zeroPoints, [64]);
  });

  test("include the model's own, where the signature has others", async () => {
    const { signatures } = (await open(model("signature_inside"))).metaGraphs[0];
    const dtypes = Object.values(signatures).map(({ inputs }) => Object.values(inputs)[0].dtype);
    assert.deepEqual(Object.keys(signatures), ["serving_default", "main subgraph"]);
    assert.deepEqual(dtypes, ["int8", "uint8"]);
  });
});

test("a stored name that means something is kept", async () => {
  const names = weightsOf(await list(model("flat_names"))).map(({ name }) => name);
  const kernels = ["first/Kernel", "second/Kernel", "third/Kernel"];
  assert.deepEqual(names.sort(), [...kernels, "first/Bias", "second/Bias"].sort());
});

test("packed labels are listed, and saved as they are", async () => {
  assert.match(run(["ls", model("labelled")]).out, /^labels\.txt +string/m);
  assert.equal(run(["convert", model("labelled"), "labels.txt", "saved.txt"]).status, 0);
  assert.match(readFileSync(join(scratch, "saved.txt"), "utf8"), /^cup\nplate\n?$/);
  assert.match(
    run(["convert", model("labelled"), "labels.txt", "-", "--to=bytes"]).out,
    /^cup\nplate/,
  );
});
