// HDF5 files that h5py wrote, against what it reads from them.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { toArray } from "tensorproto";
import { open } from "tensorproto/files";
import { fixture } from "../support/corpus.js";
import { failsWith } from "../support/errors.js";
import { Random } from "../support/random.js";
import { assertReadsAsH5py } from "./hdf5.js";
import { aCase, list, listUntilFault, watched } from "./support.js";

const bytesOf = (name) => readFileSync(fixture(`hdf5/${name}`));
const read = async (source, name) => (await (await open(source)).get(name)).read();

for (const [name, expected] of Object.entries(JSON.parse(bytesOf("expected.json")))) {
  test(`${name} reads as h5py reads it`, () =>
    assertReadsAsH5py(watched("", bytesOf(name)), expected));

  test(`${name} has its links and attributes read or named`, async () => {
    const file = await open(bytesOf(name));
    assert.equal((await file.get("types/soft")).name, "layouts/lzf");
    assert.equal((await file.get("types/second")).name, "types/scalar");
    assert.deepEqual([file.metadata["key 9"], file.metadata.fixed], ["välue 9", "text"]);
    assert.deepEqual(file.warnings, [
      'the link "outside" leads to "/w" in "other.h5", and is not followed',
    ]);
    const { unlisted } = await file.summary();
    assert.deepEqual(Object.fromEntries(unlisted.map(({ what, count }) => [what, count])), {
      attributes: 11,
      "named types": 1,
      links: 5,
      metadata: 11,
    });
  });

  test(`${name} gives its tensors or one of our errors when it is damaged`, async () => {
    const random = new Random(3);
    for (let round = 0; round < 20; round++) {
      const bytes = bytesOf(name);
      for (let i = 0; i < 8; i++) bytes[random.below(bytes.length)] = random.below(256);
      const { entries, fault } = await listUntilFault(bytes);
      const reads = await Promise.allSettled(entries.map((entry) => entry.read({ maxBytes: 1e6 })));
      for (const error of [fault, ...reads.map(({ reason }) => reason)].filter(Boolean))
        assert.ok(error.name === "TensorProtoError" && error.code !== "INTERNAL", error.stack);
    }
  });
}

test("a deflated dataset, a user block and a null dataspace", async () => {
  const rows = [
    [0, 1, 2],
    [3, 4, 5],
  ];
  assert.deepEqual(toArray(await read(aCase("hdf5/gzip.h5"), "w")), rows);
  assert.deepEqual(toArray(await read(aCase("hdf5/links.h5"), "s")), rows);
  assert.deepEqual(toArray(await read(aCase("hdf5/userblock.h5"), "n0/kernel")), rows);
  await assert.rejects(read(aCase("hdf5/kinds.h5"), "null"), failsWith("UNSUPPORTED", /null/));
});

test("a changed attribute changes the digest", async () => {
  const digestOf = async (bytes) => (await (await open(bytes)).summary()).unlisted[0].digest();
  const bytes = readFileSync(aCase("hdf5/attr.weights.h5"));
  const before = await digestOf(bytes);
  bytes.write("ac", bytes.indexOf("ab", bytes.indexOf("title")));
  assert.notEqual(await digestOf(bytes), before);
});

test("damage to a structure that has a checksum, and a cut, are refused", async () => {
  const bytes = bytesOf("latest.h5");
  await assert.rejects(list(bytes.subarray(0, 9000)), failsWith("TRUNCATED", /cut short/));
  bytes[bytes.indexOf("member 3")] ^= 1;
  await assert.rejects(list(bytes), failsWith("CHECKSUM_MISMATCH"));
});

test("a header that continues in itself is refused", async () => {
  const bytes = readFileSync(aCase("hdf5/gzip.h5"));
  // The root's first message becomes a continuation, which leads to that very message.
  const at = Number(bytes.readBigUInt64LE(64)) + 16;
  bytes.writeUInt16LE(0x10, at);
  bytes.writeBigUInt64LE(BigInt(at), at + 8);
  bytes.writeBigUInt64LE(24n, at + 16);
  await assert.rejects(list(bytes), failsWith("LIMIT_EXCEEDED", /cycle/));
});
