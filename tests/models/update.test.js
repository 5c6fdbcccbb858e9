import assert from "node:assert/strict";
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { gzipSync } from "node:zlib";
import { dtypeInfo, encode, tensor } from "tensorproto";
import { open, updateWeights, weightsOf, writeTensors } from "tensorproto/files";
import { constNode } from "../files/formats.js";
import { filesOf, list, scratchFolder } from "../files/support.js";
import { concat } from "../support/bytes.js";
import { fixture } from "../support/corpus.js";
import { failsWith } from "../support/errors.js";
import { Random } from "../support/random.js";

const scratch = scratchFolder();
let folders = 0;
const fresh = (name = "") => join(scratch, String(folders++), name);
const quietly = { onWarning: () => undefined };
const read = async (path, name) => (await (await open(path, quietly)).get(name)).read();

/** Every tensor, and the digest of all else. */
async function contentsOf(path) {
  const file = await open(path, quietly);
  const tensors = new Map();
  for await (const entry of file) {
    tensors.set(`${entry.function} ${entry.name}`, entry.error?.code ?? (await entry.read()));
  }
  const { unlisted } = await file.summary();
  return { tensors, rest: await Promise.all(unlisted.map(({ digest }) => digest())) };
}

/** Gives new values to every weight that `isChosen`, and checks that nothing else has changed. */
async function assertPatches(source, target, isChosen) {
  const expected = await contentsOf(source);
  const random = new Random(3);
  let changed = 0;
  await updateWeights(source, target, ({ entry, copies = [] }) => {
    if (entry.error || !isChosen(entry)) return undefined;
    const values = random.tensor(entry.dtype, entry.shape);
    for (const each of [entry, ...copies])
      expected.tensors.set(`${each.function} ${each.name}`, values);
    changed++;
    return values;
  });
  assert.ok(changed > 0);
  assert.deepEqual(await contentsOf(target), expected);
}

const isNumeric = ({ dtype }) => dtypeInfo(dtype).isNumeric;
const isFloat = ({ dtype }) => dtype === "float32";

for (const [source, target, isChosen = isNumeric] of [
  ["models/sequential.keras", "new.keras"],
  ["models/functional.weights.h5", "new.weights.h5"],
  ["models/sequential.h5", "new.hdf5"],
  ["cases/names/seqdir", "unzipped"],
  ["cases/names/sharded/m.weights.json", "new.weights.json"],
  ["files/checkpoint_v2/dtypes/ckpt", "new"],
  ["files/checkpoint_v2/grid/ckpt.index", "new.index"],
  ["files/checkpoint_v2/partitioned", "model.ckpt-7"],
  ["files/checkpoint_v2/sharded", "inside/"],
  ["files/checkpoint_v2/many_keys/ckpt", "new", ({ name }) => name.includes("_11/")],
  ["files/checkpoint_v1/partitioned", "new.ckpt", isFloat],
  ["files/checkpoint_v1/sharded", "new.ckpt", isFloat],
  ["files/saved_model/tf1", "new"],
  ["cases/diff/export_a", "new"],
  ["files/graph/frozen.pb", "new.pb"],
  ["models/all.safetensors", "new.safetensors"],
  ["models/sharded", "new"],
  ["models/stored.npz", "new.npz"],
  ["models/deflated.npz", "new.npz"],
  ["models/zip64.npz", "new.npz"],
  ["files/npy/complex64_big_endian_fortran.npy", "new.npy"],
  ["models/model.onnx", "new.onnx"],
  ["models/external/model.onnx", "new.onnx"],
  ["cases/left-out/ml.onnx", "new.onnx"],
  ["tflite/int8.tflite", "new.tflite"],
  ["tflite/int4.tflite", "new.tflite"],
  ["tflite/outside.tflite", "new.tflite"],
]) {
  test(`${source} gets new weights and keeps the rest`, () =>
    assertPatches(fixture(source), fresh(target), isChosen));
}

test("only the weight's bytes and the archive's two checksums differ", async () => {
  const [source, target] = [fixture("models/sequential.keras"), fresh("new.keras")];
  const name = "sequential/hidden/bias";
  const bias = await read(source, name);
  bias.data[0] = 1 / 3;
  await updateWeights(source, target, { [name]: bias });
  const [before, after] = [readFileSync(source), readFileSync(target)];
  assert.equal(after.length, before.length);
  assert.ok(after.filter((byte, at) => byte !== before[at]).length <= 12);
  assert.deepEqual(await read(target, name), bias);
});

test("a Keras export's second copy changes too, so the weight keeps its name", async () => {
  const folder = fresh("export");
  cpSync(fixture("cases/diff/export_a"), folder, { recursive: true });
  const before = weightsOf(await list(folder));
  const { entry, copies } = before.find(({ name }) => name === "logits/bias");
  const bias = new Random(1).tensor("float32", entry.shape);
  await updateWeights(folder, folder, new Map([[copies[0].name, bias]]));
  const after = weightsOf(await list(folder));
  assert.deepEqual(
    after.map(({ name }) => name),
    before.map(({ name }) => name),
  );
  assert.deepEqual(
    [await read(folder, entry.name), await read(folder, copies[0].name)],
    [bias, bias],
  );
});

test("a frozen constant that was stored as one repeated value grows", async () => {
  const zeros = encode(tensor(new Float32Array(5000)), { storage: "compact" });
  const source = concat(
    constNode("first", zeros),
    constNode("kept", zeros),
    constNode("last", zeros),
  );
  const [target, values] = [fresh("graph.pb"), new Random(1).tensor("float32", [5000])];
  await updateWeights(source, target, { first: values, last: values });
  const found = await Promise.all((await list(target)).map((entry) => entry.read()));
  assert.deepEqual(found, [values, tensor(new Float32Array(5000)), values]);
});

test("a TensorFlow.js weight may lie across shards, and a quantized one is refused", async () => {
  const folder = fresh();
  mkdirSync(folder, { recursive: true });
  const weights = [
    { name: "a", dtype: "float32", shape: [3] },
    { name: "b", dtype: "float32", shape: [2], quantization: { dtype: "float16" } },
  ];
  const model = { modelTopology: {}, weightsManifest: [{ paths: ["1.bin", "2.bin"], weights }] };
  writeFileSync(join(folder, "model.json"), JSON.stringify(model));
  writeFileSync(join(folder, "1.bin"), new Uint8Array(6));
  writeFileSync(join(folder, "2.bin"), new Uint8Array(10));
  await assertPatches(folder, fresh("web"), ({ name }) => name === "a");
  await assert.rejects(
    updateWeights(folder, folder, { b: tensor([1, 2]) }),
    failsWith("UNSUPPORTED", /"b" cannot be replaced: it is quantized to float16/),
  );
  await assert.rejects(
    updateWeights(join(folder, "model.json"), join(folder, "other.json"), { a: tensor([1, 2, 3]) }),
    failsWith("INVALID_ARGUMENT", /would share "1.bin" with its source/),
  );
});

test("the source may be Files, and a change an entry of another model", async () => {
  const [source, target] = [fixture("models/external"), fresh("new.onnx")];
  const entry = (await list(fixture("models/model.onnx"))).find(({ name }) => name === "raw/int8");
  await updateWeights(filesOf(source), target, { "raw/int8": entry });
  assert.deepEqual(await contentsOf(target), await contentsOf(source));
});

test("a weight larger than the memory of the spool goes through its file", async () => {
  const path = fresh("large.npz");
  mkdirSync(join(path, ".."), { recursive: true });
  const large = tensor(new Float32Array(5e6));
  await writeTensors(path, { large, small: tensor([1]) });
  large.data.fill(2).fill(3, 4e6);
  await updateWeights(path, path, { large });
  assert.ok(
    Buffer.from((await read(path, "large")).data.buffer).equals(Buffer.from(large.data.buffer)),
  );
});

describe("nothing is written", () => {
  const assertRefused = async (source, name, changes, ...failure) => {
    const target = fresh(name);
    await assert.rejects(updateWeights(source, target, changes), failsWith(...failure));
    assert.equal(existsSync(join(target, "..")), false);
  };
  const safetensors = fixture("cases/left-out/meta.safetensors");

  test("for a wrong name, dtype, shape or kind of target", async () => {
    const [{ name, shape }] = await list(safetensors);
    const refuse = (...args) => assertRefused(safetensors, "new.safetensors", ...args);
    await refuse({ absent: tensor(1) }, "NOT_FOUND", /absent/);
    await refuse({ [name]: new Random(1).tensor("int8", shape) }, "DTYPE_MISMATCH", /cast it/);
    await refuse({ [name]: tensor([[[1]]]) }, "SIZE_MISMATCH", /\[1, 1, 1\]/);
    await refuse([], "INVALID_ARGUMENT", /an object, a Map or a function/);
    await assertRefused(safetensors, "new.npz", {}, "INVALID_ARGUMENT", /ends in .safetensors/);
  });

  test("for what cannot be patched, which is named", async () => {
    const others = ({ entry }) => new Random(1).tensor(entry.dtype, entry.shape);
    const refuse = (path, pattern) =>
      assertRefused(fixture(path), "new", others, "UNSUPPORTED", pattern);
    await refuse("cases/hdf5/gzip.h5", /cannot be replaced/);
    await refuse("files/graph/frozen.pbtxt", /cannot be replaced: .*; nor can "/);
    await refuse(
      "tflite/sparse.tflite",
      /"net_1\/hidden_1\/filter" cannot be replaced: it is sparse/,
    );
    await assertRefused(gzipSync(readFileSync(safetensors)), "new", others, "UNSUPPORTED", /gzip/);
  });

  test("for one of two constants that share a buffer, unless both change alike", async () => {
    const [source, values] = [fixture("tflite/branches.tflite"), tensor([5, 7])];
    for (const other of [{}, { "cond/mul/y": tensor([1, 1]) }]) {
      await assertRefused(
        source,
        "new",
        { "cond/add/y": values, ...other },
        "UNSUPPORTED",
        /same bytes/,
      );
    }
    const target = fresh("new.tflite");
    await updateWeights(source, target, { "cond/add/y": values, "cond/mul/y": values });
    assert.deepEqual(await read(target, "cond/mul/y"), values);
  });

  test("for a damaged archive, whose new checksum would hide that", async () => {
    const bytes = readFileSync(fixture("models/sequential.keras"));
    const { data } = await read(bytes, "sequential/hidden/kernel");
    const bias = await read(bytes, "sequential/hidden/bias");
    bytes[bytes.indexOf(Buffer.from(data.buffer))] ^= 1;
    await assertRefused(bytes, "new", { "sequential/hidden/bias": bias }, "CHECKSUM_MISMATCH");
  });

  test("when the function throws, and its error comes through", async () => {
    const folder = fresh();
    cpSync(fixture("files/checkpoint_v2/object"), folder, { recursive: true });
    const before = [readdirSync(folder), await contentsOf(folder)];
    const mine = new Error("mine");
    let calls = 0;
    const failLater = ({ entry }) => (calls++ > 0 ? Promise.reject(mine) : entry.read());
    await assert.rejects(updateWeights(folder, folder, failLater), (error) => error === mine);
    assert.deepEqual([readdirSync(folder), await contentsOf(folder)], before);
  });
});
