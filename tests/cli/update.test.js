// An update takes effect, and touches only its target.
import assert from "node:assert/strict";
import { cpSync, existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { cast, tensor } from "tensorproto";
import { open, updateWeights, writeTensors } from "tensorproto/files";
import { aCase } from "../files/support.js";
import { failsWith } from "../support/errors.js";
import { assertFails, run, save, scratch, succeed } from "./support.js";

const at = (path) => join(scratch, path);
const valuesOf = async (path, name) => [
  ...(await (await (await open(path)).get(name)).read()).data,
];
const STACKED = aCase("pairs/stacked.keras");

test("stacked cells come back from TensorFlow.js", () => {
  succeed("convert", STACKED, "stacked/model.json");
  assert.match(succeed("update", STACKED, "stacked", "-o", "back.keras"), /updated: 8 of 8/);
  assert.match(succeed("diff", STACKED, "back.keras"), /^same: 8 /m);
});

test("weights that only their numbers tell apart need --by-position", async () => {
  await writeTensors(at("one.npz"), { "dense/w": tensor([1]), "dense_1/w": tensor([2]) });
  await writeTensors(at("two.npz"), { "dense_1/w": tensor([3]), "dense_2/w": tensor([4]) });
  const args = ["update", "one.npz", "two.npz", "-o", "three.npz"];
  const { status, err } = run(args);
  assert.match(err, /--by-position[^]*2 weights are not paired, as only their numbers/);
  assert.deepEqual([status, existsSync(at("three.npz"))], [1, false]);
  succeed(...args, "--by-position");
  assert.deepEqual(await valuesOf(at("three.npz"), "dense_1/w"), [4]);
});

describe("an export's Normalization", () => {
  const [exported, changed] = ["normalized", "normalized_new.keras"].map((name) =>
    aCase(`update/${name}`),
  );

  test("gets its new statistics in the graph too", async () => {
    succeed("update", exported, changed, "-o", "normalized");
    const constants = [
      await valuesOf(at("normalized"), "Const"),
      await valuesOf(at("normalized"), "Const_1"),
    ];
    const statistics = await Promise.all(
      ["mean", "variance"].map((name) => valuesOf(changed, `sequential/normalization/${name}`)),
    );
    assert.deepEqual(constants.sort(), statistics.sort());
  });

  test("is refused once its two constants cannot be told apart", async () => {
    const ones = tensor([1, 1]);
    await updateWeights(exported, at("ones"), {
      "normalization/mean": ones,
      "normalization/variance": ones,
    });
    assertFails(["update", "ones", changed, "-o", "never"], 1, /as a constant too/);
  });
});

describe("no writer replaces a file outside its target", () => {
  const OTHER = aCase("pairs/mlp.keras");

  test("another model's shard", () => {
    succeed("convert", STACKED, "a/model.json");
    succeed("convert", OTHER, "site/model.json");
    assertFails(
      ["update", "a/model.json", STACKED, "-o", "site/tuned.json"],
      1,
      /belongs to "model.json"/,
    );
    succeed("diff", OTHER, "site/model.json", "--no-optimizer");
    succeed("update", "a/model.json", STACKED, "-o", "site/model.json");
  });

  test("a file with the name of a shard", async () => {
    mkdirSync(at("taken"));
    for (const name of ["model.shard1.bin", "w.weights.bin"]) save(`taken/${name}`, "mine");
    assertFails(["convert", STACKED, "taken/model.json"], 1, /no part of "model.json"/);
    await assert.rejects(
      writeTensors(at("taken/w.json"), { x: tensor(1) }),
      failsWith("INVALID_ARGUMENT"),
    );
    assert.equal(readFileSync(at("taken/w.weights.bin"), "utf8"), "mine");
  });

  test("ONNX's external data", async () => {
    const source = aCase("../models/external");
    cpSync(source, at("onnx"), { recursive: true });
    const doubled = async ({ entry }) => {
      if (entry.dtype !== "float32") return undefined;
      const read = await entry.read();
      return { ...read, data: read.data.map((x) => 2 * x) };
    };
    await assert.rejects(
      updateWeights(join(source, "model.onnx"), at("onnx/tuned.onnx"), doubled),
      failsWith("INVALID_ARGUMENT", /belongs to "model.onnx"/),
    );
  });

  test("a folder's README, in a model of model.safetensors and config.json", async () => {
    for (const folder of ["hub", "mine"]) {
      mkdirSync(at(folder));
      await writeTensors(at(`${folder}/model.safetensors`), { w: tensor([1]) });
      save(`${folder}/config.json`, JSON.stringify({ hidden_act: folder }));
    }
    assert.match(run(["diff", "hub", "mine"]).out, /^ {2}hidden_act: hub → mine$/m);
    await writeTensors(at("w.npz"), { w: tensor([2]) });
    for (const folder of ["hub", "mine"]) save(`${folder}/README.md`, folder);
    assert.match(run(["diff", "hub", "mine"]).out, /^ {2}hidden_act: hub → mine$/m);
    assert.match(run(["update", "hub", "w.npz", "-o", "mine"]).err, /README.md", which is no part/);
    assert.equal(readFileSync(at("mine/README.md"), "utf8"), "mine");
    for (let round = 0; round < 2; round++)
      assert.equal(run(["update", "hub", "w.npz", "-o", "fresh"]).status, 0);
    assert.deepEqual(await valuesOf(at("fresh/model.safetensors"), "w"), [2]);
    assert.ok(existsSync(at("fresh/config.json")));
  });
});

test("a .keras file's checksum is checked, whatever is left out", () => {
  const flipped = aCase("update/flipped.keras");
  for (const args of [
    ["check", flipped, "--no-optimizer"],
    ["convert", flipped, "flipped.npz", "--no-optimizer"],
    ["convert", flipped, "flipped/model.json"],
    ["show", flipped, "sequential/dense/kernel", "--slice", "[0]"],
    ["update", flipped, flipped, "-o", "flipped.keras", "--no-optimizer"],
  ]) {
    const { status, err } = run(args);
    assert.deepEqual([status, err.match(/fails its checksum/g)?.length], [1, 1], args[0]);
  }
  assert.ok(
    !["flipped.npz", "flipped.keras", "flipped/model.json"].some((name) => existsSync(at(name))),
  );
});

test("a slice is converted or compared only after its whole tensor has passed its checksum", async () => {
  const values = new Float32Array(1 << 20).fill(3);
  for (const [name, stored] of [
    ["sliced.npz", "sliced.npz"],
    ["sliced.ckpt", "sliced.ckpt.data-00000-of-00001"],
  ]) {
    await writeTensors(at(name), { w: tensor(values) });
    succeed("convert", name, "w", "intact.npy", "--slice", "[:2]");
    const bytes = readFileSync(at(stored));
    bytes[bytes.length >> 1] ^= 1;
    writeFileSync(at(stored), bytes);
    assertFails(["convert", name, "w", "damaged.npy", "--slice", "[:2]"], 1, /checksum/);
    assert.equal(run(["diff", name, name, "--slice", "[:2]"]).status, 2);
    assert.ok(!existsSync(at("damaged.npy")));
  }
});

test("a folder that cannot be made is reported", { skip: !existsSync("/proc/self") }, () => {
  const model = aCase("pairs/mlp.keras");
  assertFails(["convert", model, "/proc/new/model.safetensors"], 1, /cannot write/);
  assertFails(["update", model, model, "-o", "/proc/new/model.keras"], 1, /cannot write/);
});

test("a weight that would overflow is kept by convert, and refused by update", async () => {
  const large = aCase("update/large_variance.safetensors");
  const { status, err } = run(["convert", large, "half.safetensors", "--dtype", "float16"]);
  assert.match(err, /not cast.*90000.*"bn\/moving_variance"/);
  const dtypes = JSON.parse(succeed("ls", "half.safetensors", "--json")).tensors.map(
    ({ dtype }) => dtype,
  );
  assert.deepEqual([status, dtypes], [0, ["float32", "float16"]]);

  const half = cast(tensor([1, 1]), "float16");
  await writeTensors(at("small.npz"), { "bn/moving_variance": half, k: half });
  assertFails(["update", "small.npz", large, "-o", "inf.npz", "--any-dtype"], 1, /90000 overflows/);
});

test("a quantized Keras model updates a float one, and takes no floats", () => {
  const [float, int8] = ["float", "int8"].map((name) => aCase(`quantized/${name}.keras`));
  assert.match(succeed("update", float, int8, "-o", "rounded.keras"), /updated: 18 of 18/);
  succeed("diff", "rounded.keras", int8, "--dequantize");
  assertFails(["update", int8, float, "-o", "never.keras", "--any-dtype"], 1, /own scales/);
});
