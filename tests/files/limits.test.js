import assert from "node:assert/strict";
import { test } from "node:test";
import { encode, tensor } from "tensorproto";
import { open } from "tensorproto/files";
import { concat, field, tag, tensorProto, utf8, varint, varintField } from "../support/bytes.js";
import { failsWith } from "../support/errors.js";
import { block, constNode, mapEntry, npy, table } from "./formats.js";
import { list } from "./support.js";

const repeated = (bytes, count) => Buffer.alloc(bytes.length * count, bytes);

/** A file of any size that is `head` and then one byte throughout. */
function padded(head, size, byte = 0) {
  const source = { name: "big", size, total: 0 };
  source.read = async (offset, length) => {
    source.total += length;
    const bytes = new Uint8Array(length).fill(byte);
    bytes.set(head.subarray(offset, offset + length));
    return bytes;
  };
  return source;
}

test("a file that is too large is refused from its first bytes", async () => {
  const message = padded(tensorProto(4, [3e9], tag(4, 2), varint(3e9)), 3e9 + 20);
  for (const source of [message, padded(utf8("node {"), 6e8, 32)]) {
    await assert.rejects(open(source), failsWith("LIMIT_EXCEEDED"));
    assert.ok(source.total < 1e6);
  }
});

test("an array past 4 GiB is read in slices", async () => {
  const head = npy("{'descr': '|u1', 'fortran_order': False, 'shape': (6, 1000000000)}");
  const [entry] = await list(padded(head, head.length + 6e9, 7));
  await assert.rejects(entry.read(), failsWith("LIMIT_EXCEEDED", /read a slice/));
  assert.deepEqual([...(await entry.read({ slice: "4,2:999999999,1" })).data], [7, 7]);
});

test("a message of very many parts is refused", async () => {
  const names = Array.from({ length: 100_001 }, (_, i) => field(1, field(1, utf8(`${i}`))));
  const steps = repeated(field(1, field(3)), 2 ** 21 + 1);
  const cases = [
    ["saved-model", repeated(field(2), 100_001), /meta graphs/],
    ["example", field(1, names), /100000 names/],
    ["sequence-example", field(2, mapEntry(1, "a", steps)), /2097152 tensors/],
    ["graph", constNode("n".repeat(65_537), encode(tensor(1))), /a name has 65537 bytes/],
  ];
  for (const [format, bytes, message] of cases) {
    await assert.rejects(open(bytes, { format }), failsWith("LIMIT_EXCEEDED", message));
  }
});

test("a variable of very many slices is refused", async () => {
  const entry = concat(varintField(1, 1), repeated(field(7), 16_385));
  const header = [new Uint8Array(0), varintField(1, 1)];
  const [{ error }] = await list(table(block([header, [utf8("v"), entry]])));
  failsWith("LIMIT_EXCEEDED", /16385 slices/)(error);

  const half = field(1, field(1, utf8("v")), varintField(3, 1), repeated(field(4), 8193));
  const shard = table(block([[new Uint8Array(0), field(1, half)]]));
  const [joined] = await list([0, 1].map((i) => new File([shard], `c-0000${i}-of-00002`)));
  failsWith("LIMIT_EXCEEDED", /16384 slices/)(joined.error);
});
