import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { crc32 } from "node:zlib";
import { dtypeInfo, tensor } from "tensorproto";
import { open, toNpy, updateWeights, writeTensors } from "tensorproto/files";
import { concat } from "../support/bytes.js";
import { failsWith } from "../support/errors.js";
import { NUMERIC_DTYPES, Random } from "../support/random.js";
import { list, SAMPLES, scratchFolder } from "./support.js";

const scratch = scratchFolder();
const newFolder = () => mkdtempSync(join(scratch, "case-"));
const x = tensor([1, 2]);
const ALL = [...NUMERIC_DTYPES, "string"];
const TARGETS = {
  "model.ckpt-7": ALL,
  "model.safetensors": ALL.filter((dtype) => !/^q|int[24]|float4|b11|128|string/.test(dtype)),
  "model.npz": ALL.filter((dtype) => !/^q|int[24]|bfloat|float[48]|string/.test(dtype)),
  "model.json": ["float32", "int32", "bool", "complex64", "string"],
};

async function readBack(source) {
  const entries = await list(source);
  return Object.fromEntries(
    await Promise.all(entries.map(async (entry) => [entry.name, await entry.read()])),
  );
}

const snapshot = (folder) =>
  readdirSync(folder).map((name) => [name, readFileSync(join(folder, name))]);

for (const [name, dtypes] of Object.entries(TARGETS)) {
  test(`${name}: every dtype that it has comes back, and any other is refused`, async () => {
    const random = new Random(1);
    const path = join(newFolder(), name);
    const tensors = Object.fromEntries([
      ...dtypes.flatMap((dtype) =>
        [[], [0, 2], [3, 5]].map((shape) => [`${dtype}/${shape}`, random.tensor(dtype, shape)]),
      ),
      ["__proto__", x],
      ['é "\\', random.tensor("float32", [70_000])],
    ]);
    await writeTensors(path, tensors);
    assert.deepEqual(await readBack(path), tensors);
    for (const dtype of ALL.filter((each) => !dtypes.includes(each) && dtypeInfo(each).isNumeric)) {
      // safetensors has float4 only in pairs, which a test of its own covers.
      if (dtype === "float4_e2m1fn" && name.endsWith(".safetensors")) continue;
      const refusal = failsWith("UNSUPPORTED", new RegExp(`^"w": .* found ${dtype};`));
      await assert.rejects(writeTensors(path, { w: random.tensor(dtype, [1]) }), refusal);
    }
  });

  test(`${name}: a generator may use its buffer again, and entries may come from the target`, async () => {
    const path = join(newFolder(), name);
    const data = new Int32Array(1 << 20);
    async function* refilled() {
      for (const i of [0, 1, 2]) yield [`w${i}`, tensor(data.fill(i))];
    }
    await writeTensors(path, refilled());
    await writeTensors(path, [...(await list(path)).map((entry) => [entry.name, entry]), ["x", x]]);
    const { w0, w1, w2, ...rest } = await readBack(path);
    assert.deepEqual([w0, w1, w2].map((w) => [...new Set(w.data)]), [[0], [1], [2]]); // prettier-ignore
    assert.deepEqual(rest, { x });
  });

  test(`${name}: entries of growing and shrinking sizes are copied whole`, async () => {
    const random = new Random(2);
    const sizes = [5, 300_000, 300_000, 7, 0, 200_001, 400_000, 3, 400_000];
    const tensors = Object.fromEntries(
      sizes.map((size, i) => [`w${i}`, random.tensor(i % 3 ? "int32" : "bool", [size])]),
    );
    const [source, target] = [newFolder(), newFolder()].map((folder) => join(folder, name));
    await writeTensors(source, tensors);
    await writeTensors(target, new Map((await list(source)).map((entry) => [entry.name, entry])));
    assert.deepEqual(await readBack(target), tensors);
  });

  test(`${name}: a failure leaves what was there`, async () => {
    const folder = newFolder();
    const path = join(folder, name);
    await writeTensors(path, { x });
    const before = snapshot(folder);
    const failure = new Error("no more");
    function* failing() {
      yield ["a", x];
      throw failure;
    }
    await assert.rejects(writeTensors(path, failing()), (error) => error === failure);
    await assert.rejects(writeTensors(path, [["a", x], ["a", x]]), /two tensors/); // prettier-ignore
    await assert.rejects(
      writeTensors(path, { a: { ...x, shape: [3] } }),
      failsWith("SIZE_MISMATCH", /^"a"/),
    );
    const changed = { dtype: "int32", shape: [2], read: async () => x };
    await assert.rejects(writeTensors(path, { a: x, changed }), /"changed": expected int32/);
    assert.deepEqual(snapshot(folder), before);
  });
}

const script = (path, body) => `
  import { tensor } from "tensorproto";
  import { writeTensors } from "tensorproto/files";
  await writeTensors(${JSON.stringify(path)}, (async function* () {
    yield ["a", tensor(new Float32Array(1e6))];
    ${body}
  })());`;
const POSIX = { skip: process.platform === "win32" };

test("a full disk or an interrupt leaves what was there", POSIX, async () => {
  const folder = newFolder();
  const path = join(folder, "model");
  await writeTensors(path, { x });
  const before = snapshot(folder);
  const options = { cwd: import.meta.dirname, encoding: "utf8" };
  const limited = ["-c", 'ulimit -f 100; exec "$0" --input-type=module -e "$1"', process.execPath];
  assert.match(
    spawnSync("sh", [...limited, script(path, "")], options).stderr,
    /cannot write .* too large/,
  );
  const waiting = script(path, "console.log(); await new Promise((end) => setTimeout(end, 6e4));");
  const child = spawn(process.execPath, ["--input-type=module", "-e", waiting], options);
  await once(child.stdout, "data");
  child.kill("SIGINT");
  await once(child, "close");
  assert.deepEqual(snapshot(folder), before);
});

test("an .npz has zlib's checksum of a member of any length", async () => {
  const random = new Random(3);
  const path = join(newFolder(), "model.npz");
  for (const size of [0, 1, 16_383, 16_384, 16_385, 21_184, 65_537, 1_000_003]) {
    const w = random.tensor("uint8", [size]);
    await writeTensors(path, { w });
    const CRC_IN_LOCAL_HEADER = 14;
    assert.equal(readFileSync(path).readUInt32LE(CRC_IN_LOCAL_HEADER), crc32(toNpy(w)), `${size}`);
  }
});

test("an entry is read into the memory that it is given, if that is large enough", async () => {
  for (const name of ["model.ckpt", "model.safetensors", "model.json"]) {
    const path = join(newFolder(), name);
    await writeTensors(path, { x });
    const [entry] = await list(path);
    for (const size of [7, 8, 9]) {
      const reuse = new ArrayBuffer(size);
      const read = await entry.read({ reuse });
      assert.deepEqual([read, read.data.buffer === reuse], [x, size >= 8]);
    }
    const refusal = failsWith("INVALID_ARGUMENT", /reuse as an ArrayBuffer/);
    await assert.rejects(entry.read({ reuse: new Float32Array(2) }), refusal);
  }
});

test("a variable's slices are not read over one another", async () => {
  for (const entry of await list(join(SAMPLES, "checkpoint_v2/grid/ckpt"))) {
    assert.deepEqual(await entry.read({ reuse: new ArrayBuffer(1 << 16) }), await entry.read());
  }
});

test("a stream takes a format of one file", async () => {
  for (const format of ["safetensors", "npz"]) {
    const chunks = [];
    await writeTensors(
      new WritableStream({ write: (chunk) => void chunks.push(chunk) }),
      new Map([["x", x]]),
      { format },
    );
    assert.equal((await open(concat(chunks))).format, format);
    assert.deepEqual(await readBack(concat(chunks)), { x });
  }
  await assert.rejects(
    writeTensors(new WritableStream(), { x }, { format: "tfjs" }),
    /several files/,
  );
});

test("a checkpoint's index may have many blocks", async () => {
  const path = join(newFolder(), "many");
  const names = Array.from({ length: 3000 }, (_, i) => `${"é".repeat(100)}${3000 - i}`);
  await writeTensors(path, names.map((name) => [name, x])); // prettier-ignore
  assert.deepEqual((await list(path)).map(({ name }) => name), names.toSorted()); // prettier-ignore
});

test("safetensors keeps every tensor aligned", async () => {
  const path = join(newFolder(), "a.safetensors");
  await writeTensors(path, { odd: tensor(Uint8Array.of(1)), wide: tensor([1n]) });
  const bytes = readFileSync(path);
  const length = bytes.readUInt32LE(0);
  assert.deepEqual(
    [length % 8, JSON.parse(bytes.subarray(8, 8 + length)).wide.data_offsets],
    [0, [0, 8]],
  );
});

for (const [what, name, tensors, pattern] of [
  ["an unknown extension", "a.pt", { x }, /\.safetensors/],
  ["a folder as a prefix", "", { x }, /prefix/],
  ["an empty name in a checkpoint", "a", { "": x }, /empty/],
  ["safetensors' own key", "a.safetensors", { __metadata__: x }, /__metadata__/],
  ["a list without names", "a.npz", [x], /\[name, tensor\]/],
  ["a promise", "a.npz", Promise.resolve({ x }), /by name/],
]) {
  test(`refuses ${what}`, () =>
    assert.rejects(
      writeTensors(join(newFolder(), name), tensors),
      failsWith("INVALID_ARGUMENT", pattern),
    ));
}

test("safetensors packs float4 in pairs, also in an update, and refuses an odd count", async () => {
  const narrow = (...values) => tensor(values, { dtype: "float4_e2m1fn" });
  const [path, updated] = ["a", "b"].map((name) => join(newFolder(), `${name}.safetensors`));
  await writeTensors(path, { w: narrow(6, 0.5, -1, 0), x });
  assert.deepEqual([...readFileSync(path).subarray(-2)], [0x17, 0x0a]);
  await updateWeights(path, updated, { w: narrow(1, 2, 3, 4) });
  assert.deepEqual(await readBack(updated), { w: narrow(1, 2, 3, 4), x });
  await assert.rejects(writeTensors(path, { w: narrow(1) }), failsWith("UNSUPPORTED", /even/));
});
