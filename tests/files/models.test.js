// Files that Keras, NumPy, safetensors and ONNX wrote, against what those libraries read.
import assert from "node:assert/strict";
import { cpSync, readFileSync, rmSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { deflateRawSync } from "node:zlib";
import { slice, tensor } from "tensorproto";
import { groupFiles, open, toNpy } from "tensorproto/files";
import { encodeOnnxTensor } from "tensorproto/onnx";
import { concat, field, utf8, varintField } from "../support/bytes.js";
import { fixture } from "../support/corpus.js";
import { failsWith } from "../support/errors.js";
import { Random } from "../support/random.js";
import {
  filesOf,
  hashOf,
  list,
  listUntilFault,
  readAll,
  scratchFolder,
  watched,
} from "./support.js";

const model = (path) => fixture(`models/${path}`);
const bytesOf = (path) => new Uint8Array(readFileSync(model(path)));
const EXPECTED = JSON.parse(readFileSync(model("expected.json"), "utf8"));
const scratch = scratchFolder();
const read = async (source, name, options) => (await (await open(source)).get(name)).read(options);

/** `expected` has a dtype, shape and hash for each name, or words from the refusal. */
async function assertHolds(source, expected) {
  const entries = await list(source);
  const nameOf = (entry) => entry.aliases?.[0] ?? entry.name;
  assert.deepEqual(entries.map(nameOf).sort(), Object.keys(expected).sort());
  for (const entry of entries) {
    const wanted = expected[nameOf(entry)];
    if (typeof wanted === "string") {
      await assert.rejects(entry.read(), failsWith("UNSUPPORTED", new RegExp(wanted)));
      continue;
    }
    const whole = await entry.read();
    assert.deepEqual([whole.dtype, whole.shape, hashOf(whole)], wanted, entry.name);
    assert.deepEqual([entry.dtype, entry.shape], [whole.dtype, whole.shape]);
    const part = entry.shape.length === 2 ? "[1:, 1:3]" : "[...]";
    assert.deepEqual(await entry.read({ slice: part }), slice(whole, part), entry.name);
  }
}

for (const [path, expected] of Object.entries(EXPECTED)) {
  test(`${path} reads as its own library reads it`, () => assertHolds(model(path), expected));
}

test("each is told by its bytes alone, or by the files that come with it", async () => {
  for (const [path, format] of [
    ["sequential.keras", "keras"],
    ["sequential.h5", "hdf5"],
    ["deflated.npz", "npz"],
    ["all.safetensors", "safetensors"],
    ["model.onnx", "onnx"],
    ["tensor.pb", "onnx-tensor"],
  ]) {
    assert.equal((await open(bytesOf(path))).format, format);
  }
  await assertHolds(filesOf(model("sharded")), EXPECTED.sharded);
  await assertHolds(filesOf(model("external")), EXPECTED["model.onnx"]);
  const groups = await groupFiles([model("sharded"), model("external")]);
  assert.deepEqual(groups.map(({ files }) => files.length), [3, 2]); // prettier-ignore
});

test("a damaged file gives its tensors or one of our errors", async () => {
  const random = new Random(8);
  for (const path of [
    "sequential.keras",
    "plain.h5",
    "zip64.npz",
    "all.safetensors",
    "model.onnx",
  ]) {
    const original = bytesOf(path);
    for (let round = 0; round < 60; round++) {
      const bytes = original.slice(0, round % 6 === 0 ? random.below(original.length) : undefined);
      for (let i = 0; i < 8; i++) bytes[random.below(bytes.length)] = random.below(256);
      const { entries, fault } = await listUntilFault(bytes);
      const reads = await Promise.allSettled(entries.map((entry) => entry.read({ maxBytes: 1e6 })));
      for (const error of [fault, ...reads.map(({ reason }) => reason)].filter(Boolean))
        assert.ok(error.name === "TensorProtoError" && error.code !== "INTERNAL", error.stack);
    }
  }
});

describe("ZIP", () => {
  const ENTRY = "PK\x01\x02";

  test("a member that fails its checksum is refused, and the others are read", async () => {
    for (const path of ["stored.npz", "deflated.npz"]) {
      const bytes = Buffer.from(bytesOf(path));
      bytes[bytes.indexOf(ENTRY) + 16] ^= 1;
      await assert.rejects(read(bytes, "bool"), failsWith("CHECKSUM_MISMATCH", /"bool/));
      assert.equal((await read(bytes, "int8")).dtype, "int8");
    }
  });

  test("a damaged weight in a .keras file shows once all have been read", async () => {
    const bytes = Buffer.from(bytesOf("sequential.keras"));
    const { data } = await read(bytes, "sequential/hidden/kernel");
    bytes[bytes.indexOf(Buffer.from(data.buffer))] ^= 1;
    await assert.rejects(readAll(bytes), failsWith("CHECKSUM_MISMATCH", /model.weights.h5/));
  });

  test("overlapping members and a cut archive are refused", async () => {
    const bytes = Buffer.from(bytesOf("deflated.npz"));
    await assert.rejects(open(bytes.subarray(0, -30)), failsWith("TRUNCATED", /cut short/));
    bytes.writeUInt32LE(0, bytes.lastIndexOf(ENTRY) + 42);
    await assert.rejects(open(bytes), failsWith("MALFORMED", /overlap/));
  });

  test("a member is not inflated past the limit", async () => {
    const npy = Buffer.from(toNpy(tensor(new Uint8Array(1e6))));
    npy.write("(1000000000,), }", npy.indexOf("(1000000,"));
    const [name, deflated] = [utf8("a.npy"), deflateRawSync(npy)];
    const [local, entry, end] = [30, 46, 22].map((size) => Buffer.alloc(size));
    local.write("PK\x03\x04");
    local[26] = entry[28] = name.length;
    entry.write(ENTRY);
    entry[10] = 8;
    entry.writeUInt32LE(deflated.length, 20);
    entry.writeUInt32LE(1e9 + 128, 24);
    end.write("PK\x05\x06");
    end.writeUInt32LE(entry.length + name.length, 12);
    end.writeUInt32LE(local.length + name.length + deflated.length, 16);
    const bytes = concat(local, name, deflated, entry, name, end);
    assert.deepEqual((await list(bytes))[0].shape, [1e9]);
    await assert.rejects(read(bytes, "a"), failsWith("LIMIT_EXCEEDED", /inflates past/));
  });
});

describe("safetensors", () => {
  const fileOf = (header, size) => {
    const json = utf8(JSON.stringify(header));
    return concat(
      new Uint8Array(BigUint64Array.of(BigInt(json.length)).buffer),
      json,
      new Uint8Array(size),
    );
  };
  const at = (start, end, shape = [end - start]) => ({
    dtype: "U8",
    shape,
    data_offsets: [start, end],
  });

  for (const [what, bytes, code, pattern] of [
    ["an overlap", fileOf({ a: at(0, 4), b: at(2, 6) }, 6), "MALFORMED", /"a" and "b" overlap/],
    ["hidden bytes", fileOf({ a: at(0, 4) }, 6), "MALFORMED", /2 bytes/],
    ["a wrong size", fileOf({ a: at(0, 4, [5]) }, 4), "SIZE_MISMATCH", /5 bytes/],
    ["a negative size", fileOf({ a: at(0, 4, [-4]) }, 4), "INVALID_SHAPE", /"a"/],
    ["a cut file", fileOf({ a: at(0, 4) }, 3), "TRUNCATED", /cut short/],
    ["a huge header", utf8("\x7f\x7f\x7f\x7f\0\0\0\0{"), "LIMIT_EXCEEDED", /header/],
  ]) {
    test(`refuses ${what}`, () => assert.rejects(read(bytes, "a"), failsWith(code, pattern)));
  }

  test("listing and a slice read little of a large file", async () => {
    const source = watched("m", fileOf({ a: at(0, 4e6, [4000, 1000]) }, 4e6));
    assert.deepEqual((await read(source, "a", { slice: "[3000]" })).shape, [1000]);
    assert.ok(source.total < 100_000, `${source.total} bytes`);
  });

  test("an index as an editor saves it, with a shard missing or outside its folder", async () => {
    const folder = join(scratch, "sharded");
    cpSync(model("sharded"), folder, { recursive: true });
    cpSync(model("all.safetensors"), join(scratch, "all.safetensors"));
    rmSync(join(folder, "model-00002-of-00002.safetensors"));
    const path = join(folder, "model.safetensors.index.json");
    const index = JSON.parse(readFileSync(path, "utf8"));
    index.weight_map.bool = "../all.safetensors";
    writeFileSync(path, `\ufeff${JSON.stringify(index, null, 1).replaceAll("\n", "\r\n")}`);
    const codes = (await list(folder)).map(({ error }) => error?.code);
    assert.deepEqual(codes, [undefined, undefined, "NOT_FOUND", "MALFORMED"]);
  });
});

describe("ONNX", () => {
  const modelOf = (...graph) =>
    concat(varintField(1, 9), field(2, utf8("test")), field(7, ...graph), field(8));
  const pair = (key, value) => field(13, field(1, utf8(key)), field(2, utf8(value)));

  test("a subgraph or a function is an entry's function", async () => {
    const scoped = (await list(model("model.onnx"))).filter((entry) => entry.function);
    assert.deepEqual(
      scoped.map((entry) => `${entry.function} ${entry.source}`),
      ["choice/else_branch const", "choice/then_branch variable", "Own const"],
    );
  });

  test("listing and a slice read little of a large model", async () => {
    const weight = new Random(2).tensor("int32", [1000, 500]);
    const initializers = ["a", "b", "c"].map((name) =>
      field(5, encodeOnnxTensor(weight, { name })),
    );
    const source = watched("m", modelOf(...initializers));
    assert.deepEqual(await read(source, "c", { slice: "[900]" }), slice(weight, "[900]"));
    assert.ok(source.total < 200_000, `${source.total} bytes`);
    assert.deepEqual(await read(encodeOnnxTensor(weight), ""), weight);
  });

  test("external data stays inside the model's folder, and inside its file", async () => {
    const folder = join(scratch, "external");
    cpSync(model("external"), folder, { recursive: true });
    writeFileSync(join(scratch, "outside"), "1234");
    for (const location of ["../outside", join(scratch, "outside")]) {
      const outside = concat(
        varintField(2, 1),
        field(8, utf8("w")),
        pair("location", location),
        varintField(14, 1),
      );
      writeFileSync(join(folder, "other.onnx"), modelOf(field(5, outside)));
      await assert.rejects(
        read(join(folder, "other.onnx"), "w"),
        failsWith("MALFORMED", /outside/),
      );
    }
    truncateSync(join(folder, "model.onnx.data"), 3);
    await assert.rejects(
      read(join(folder, "model.onnx"), "raw/int8"),
      failsWith("TRUNCATED", /model.onnx.data/),
    );
  });

  test("a sparse initializer is its values and its indices", async () => {
    const parts = [encodeOnnxTensor(tensor([5]), { name: "s" }), encodeOnnxTensor(tensor([2n]))];
    const bytes = modelOf(field(15, field(1, parts[0]), field(2, parts[1])));
    assert.deepEqual(await read(bytes, "s/indices"), tensor([2n]));
    assert.deepEqual(await read(bytes, "s/values"), tensor([5]));
  });
});

test("a Keras weight is found by its real name or by its path in the file", async () => {
  const file = await open(model("sequential.keras"));
  assert.equal((await file.get("sequential/hidden/kernel")).name, "layers/dense/vars/0");
  assert.deepEqual((await file.get("layers/dense/vars/1")).aliases, ["sequential/hidden/bias"]);
});
