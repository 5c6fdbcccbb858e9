// What diff, convert and update say of the parts that are not tensors.
import assert from "node:assert/strict";
import { cpSync, existsSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { tensor } from "tensorproto";
import { open, writeTensors } from "tensorproto/files";
import { aCase, list } from "../files/support.js";
import { fixture } from "../support/corpus.js";
import { assertFails, run, scratch, succeed } from "./support.js";

const leftOut = (name) => aCase(`left-out/${name}`);
const lite = (name) => fixture(`tflite/${name}.tflite`);
const namesIn = async (path) => (await list(join(scratch, path))).map(({ name }) => name);

describe("diff", () => {
  for (const [a, b, what] of [
    [leftOut("relu.keras"), leftOut("tanh.keras"), "config"],
    [leftOut("vocabA.keras"), leftOut("vocabB.keras"), "config"],
    [leftOut("relu.onnx"), leftOut("sigmoid.onnx"), "operations"],
    [lite("float"), lite("relu6"), "operations"],
  ]) {
    test(`sees the ${what} of a ${a.split(".").at(-1)} file`, () => {
      const { status, out } = run(["diff", a, b, "--json"]);
      const { differing, otherDifferences } = JSON.parse(out);
      assert.deepEqual([status, differing], [1, 0]);
      assert.ok(otherDifferences.includes(what), out);
    });
  }

  test("compares all of two training folders", () => {
    const { status, out } = run(["diff", leftOut("run_a"), leftOut("run_b")]);
    assert.match(out, /file ckpt-1\b[^]*file train\//);
    assert.equal(status, 1);
  });

  test("pairs the models of two folders whatever those are called, and names other files", () => {
    for (const name of ["a", "b"]) {
      cpSync(aCase(`diff/export_${name}`), join(scratch, name), { recursive: true });
      cpSync(leftOut("relu.onnx"), join(scratch, name, "extra.onnx"));
    }
    assert.match(succeed("diff", "a", "b"), /^same: /m);
    assert.match(
      succeed("diff", "a", aCase("diff/export_b")),
      /^not compared: 1 other file of a: "extra.onnx"/m,
    );
  });

  test("sets a quantized TFLite model against its float model", () => {
    const options = ["--weights", "--dequantize", "--atol", "0.01"];
    assert.equal(
      succeed("diff", lite("float"), lite("int8"), ...options),
      "same: 8 tensors compared\n",
    );
  });
});

describe("convert", () => {
  test("keeps metadata where it can, and otherwise warns", async () => {
    assert.equal(succeed("convert", leftOut("meta.safetensors"), "meta.safetensors"), "");
    const { metadata } = await open(leftOut("meta.safetensors"));
    assert.deepEqual(Object.keys(metadata).sort(), ["format", "license"]);
    assert.deepEqual((await open(join(scratch, "meta.safetensors"))).metadata, metadata);
    assert.match(
      run(["convert", "meta.safetensors", "meta.npz"]).err,
      /metadata is left out.*"license"/,
    );

    await writeTensors(
      join(scratch, "bare.safetensors"),
      (await list(leftOut("meta.safetensors"))).map((entry) => [entry.name, entry]),
      { metadata: { format: metadata.format } },
    );
    assert.match(
      run(["diff", "meta.safetensors", "bare.safetensors"]).out,
      /^metadata:\n {2}license: mit → \(none\)\ndifferent/,
    );
  });

  test("writes the weights in ONNX's Constant nodes, and says what it left", async () => {
    assert.match(
      succeed("convert", leftOut("mixed.onnx"), "mixed.npz"),
      /^left out: the operations/,
    );
    assert.deepEqual(await namesIn("mixed.npz"), ["shape", "conv.w"]);
    succeed("convert", leftOut("consts.onnx"), "consts.npz");
    assert.deepEqual(await namesIn("consts.npz"), ["w", "q", "q_scale"]);
  });

  test("warns that a cast is not quantization", () => {
    const { status, err } = run([
      "convert",
      aCase("names/untrained.keras"),
      "int8.safetensors",
      "--dtype",
      "int8",
    ]);
    assert.match(err, /warning: a cast to int8 is not quantization/);
    assert.equal(status, 0);
  });

  test("warns of quantized values without their scales, or dequantizes them", async () => {
    const { out, err } = run(["convert", lite("int8"), "stored.safetensors"]);
    assert.match(err, /without their scales.*--dequantize/);
    assert.match(out, /associated files; 4 tensors besides the weights \("arith.constant"/);
    succeed("convert", lite("int8"), "floats.safetensors", "--dequantize");
    const dtypes = (await list(join(scratch, "floats.safetensors"))).map(({ dtype }) => dtype);
    assert.deepEqual(dtypes, Array(8).fill("float32"));
  });
});

describe("update", () => {
  const reloaded = (name) => aCase(`names/reloaded/${name}`);

  test("puts the weights of any model into another, widening them", () => {
    const weights = reloaded("model_py_f16.safetensors");
    const out = succeed("update", reloaded("model.keras"), weights, "-o", "out/new.keras");
    assert.match(out, /^cast to the model's dtype: 8 weights\n(.*\n)?updated: 8 of/m);
    succeed("diff", "out/new.keras", weights, "--any-dtype", "--weights", "--no-optimizer");
  });

  test("writes nothing while a weight has no place, unless it is told to", async () => {
    const [{ aliases, shape }] = await list(fixture("models/sequential.keras"));
    const zeros = tensor(new Float32Array(shape.reduce((a, b) => a * b)), { shape });
    await writeTensors(join(scratch, "some.npz"), {
      [aliases[0]]: zeros,
      stray: tensor([[[[[1]]]]]),
    });
    const args = ["update", fixture("models/sequential.keras"), "some.npz", "-o", "some.keras"];
    assertFails(args, 1, /"stray" of some.npz has no place in .*--partial/);
    assert.ok(!existsSync(join(scratch, "some.keras")));
    const { out, err } = run([...args, "--partial"]);
    assert.match(out, /^kept as they were: .*\nupdated: 1 of/);
    assert.match(err, /not used.*"stray"/);
  });

  test("refuses floats for a quantized weight, and to write over its weights", () => {
    assertFails(
      ["update", lite("int8"), lite("float"), "-o", "q.tflite", "--any-dtype"],
      1,
      /own scales/,
    );
    cpSync(lite("half"), join(scratch, "half.tflite"));
    assertFails(["update", lite("float"), "half.tflite", "-o", "half.tflite"], 2, /is the input/);
  });
});
