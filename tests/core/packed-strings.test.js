import assert from "node:assert/strict";
import { test } from "node:test";
import { decode, decodeStrings, encode, encodeStrings, tensor } from "tensorproto";
import { concat, field, fromBase64, tensorProto, utf8 } from "../support/bytes.js";
import { readCorpus } from "../support/corpus.js";
import { failsWith } from "../support/errors.js";
import { Random } from "../support/random.js";

function pack({ shape, data, warnings }) {
  const offsets = new Int32Array(data.length + 1);
  data.forEach((string, i) => (offsets[i + 1] = offsets[i] + string.length));
  return { shape, bytes: concat(data), offsets, ...(warnings && { warnings }) };
}

test("every string tensor of the corpus is read as decode reads it", () => {
  const cases = readCorpus("tensors").filter(({ expect }) => expect?.strings);
  assert.ok(cases.length > 10);
  for (const { name, proto } of cases) {
    const bytes = fromBase64(proto);
    assert.deepEqual(decodeStrings(bytes), pack(decode(bytes)), name);
  }
});

test("both directions agree with the plain forms, wherever windows end", () => {
  const random = new Random(1);
  for (const [count, longest] of [
    [0, 1],
    [30_000, 1],
    [20_000, 17],
    [2000, 140],
    [40, 20_000],
  ]) {
    const data = Array.from({ length: count }, () => random.bytes(random.below(longest)));
    const source = { dtype: "string", shape: [count], data };
    assert.deepEqual(encodeStrings(pack(source)), encode(source));
    for (const storage of ["auto", "content", "compact"]) {
      assert.deepEqual(decodeStrings(encode(source, { storage })), pack(source));
    }
  }
});

test("a fill is written out, and counts in full against maxBytes", () => {
  const fill = tensorProto(7, [2, 2], field(8, utf8("a")), field(8, utf8("bc")));
  assert.deepEqual(
    decodeStrings(fill),
    pack(
      tensor([
        ["a", "bc"],
        ["bc", "bc"],
      ]),
    ),
  );
  assert.deepEqual(decodeStrings(fill, { slice: "[:, 0]" }), pack(tensor(["a", "bc"])));
  const huge = tensorProto(7, [3e6], field(8, new Uint8Array(1000)));
  assert.throws(() => decodeStrings(huge), failsWith("LIMIT_EXCEEDED", /maxBytes/));
  assert.throws(
    () => decodeStrings(huge, { maxBytes: Infinity }),
    failsWith("LIMIT_EXCEEDED", /2 GiB/),
  );
});

test("offsets may start anywhere, as in a slice of an Arrow column", () => {
  const strings = {
    shape: [2],
    bytes: utf8("abcdefg"),
    offsets: Int32Array.of(0, 2, 3, 6).subarray(1),
  };
  assert.deepEqual(encodeStrings(strings), encode(tensor(["c", "def"])));
});

test("bad input is refused", () => {
  assert.throws(
    () => decodeStrings(encode(tensor(1))),
    failsWith("DTYPE_MISMATCH", /string.*float32/),
  );
  const withOffsets = (offsets) => () => encodeStrings({ shape: [2], bytes: utf8("abc"), offsets });
  for (const offsets of [
    [0, 2, 1],
    [0, 1, 4],
    [-1, 0, 1],
  ]) {
    assert.throws(withOffsets(Int32Array.from(offsets)), failsWith("INVALID_VALUE", /offsets/));
  }
  assert.throws(withOffsets(Int32Array.of(0, 3)), failsWith("SIZE_MISMATCH", /3 offsets/));
  assert.throws(withOffsets([0, 1, 3]), failsWith("INVALID_ARGUMENT", /Int32Array/));
});
