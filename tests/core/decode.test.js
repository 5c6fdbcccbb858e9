import assert from "node:assert/strict";
import { test } from "node:test";
import {
  decode,
  decodeDelimited,
  encode,
  encodeDelimited,
  inspect,
  listFields,
  locate,
  tensor,
} from "tensorproto";
import {
  bytesOf,
  concat,
  field,
  fromHex,
  packed,
  tag,
  tensorProto,
  utf8,
  varint,
  varintField,
} from "../support/bytes.js";
import { failsWith } from "../support/errors.js";

const floats = (...values) => bytesOf(Float32Array.of(...values));
const PAIR = tensorProto(1, [2], field(4, floats(1.5, -2)));

test("takes any buffer or view, at any offset", () => {
  for (let offset = 0; offset < 9; offset++) {
    const padded = concat(new Uint8Array(offset), PAIR, Uint8Array.of(255));
    const views = [Uint8Array, Int8Array, DataView].map(
      (View) => new View(padded.buffer, offset, PAIR.length),
    );
    for (const input of [
      ...views,
      Buffer.from(padded.buffer, offset, PAIR.length),
      PAIR.slice().buffer,
    ]) {
      assert.deepEqual(decode(input), {
        dtype: "float32",
        shape: [2],
        data: Float32Array.of(1.5, -2),
      });
    }
  }
});

test("works as the callback of map", () => {
  assert.deepEqual([PAIR, PAIR].map(decode).map(encode), [PAIR, PAIR]);
});

test("the result owns exactly its memory", () => {
  for (const count of [2, 600, 100_000]) {
    const bytes = Buffer.from(encode(tensor(new Float32Array(count).fill(3))));
    const { data } = decode(bytes);
    bytes.fill(0);
    assert.equal(data.buffer.byteLength, 4 * count);
    assert.deepEqual(data, new Float32Array(count).fill(3));
  }
});

test("copy: false gives a view when aligned, and a copy when not", () => {
  for (const storage of ["content", "fields"]) {
    const bytes = encode(tensor([1, 2, 3]), { storage });
    for (let offset = 0; offset < 4; offset++) {
      const input = concat(new Uint8Array(offset), bytes).subarray(offset);
      const { data } = decode(input, { copy: false });
      assert.deepEqual(data, Float32Array.of(1, 2, 3));
      assert.equal(data.buffer === input.buffer, (offset + bytes.length) % 4 === 0);
    }
  }
  const strings = encode(tensor(["a", "bc"]));
  assert.equal(decode(strings, { copy: false }).data[1].buffer, strings.buffer);
  assert.throws(
    () => decode(tensorProto(10, [1], field(4, [fromHex("02")])), { copy: false }),
    failsWith("INVALID_VALUE"),
  );
});

test("the dtype option refuses another dtype", () => {
  assert.equal(decode(PAIR, { dtype: "float32" }).dtype, "float32");
  assert.throws(
    () => decode(PAIR, { dtype: "int32" }),
    failsWith("DTYPE_MISMATCH", /int32, found float32/),
  );
});

test("errors carry a code, an offset, and what was expected and found", () => {
  const cases = [
    [PAIR.subarray(0, -1), "TRUNCATED", /expected 8 bytes, found 7/, 8],
    [concat(PAIR, fromHex("00")), "MALFORMED", /field number 0/, 18],
    [concat(PAIR, tag(3, 7)), "MALFORMED", /wire type from 0 to 5, found 7/, 18],
    [
      concat(PAIR, tag(30, 3), tag(31, 4)),
      "MALFORMED",
      /end of group 30, found the end of group 31/,
      20,
    ],
    [
      tensorProto(1, [3], field(4, floats(1, 2))),
      "SIZE_MISMATCH",
      /3 elements of 4 bytes.*found 8 bytes/,
      8,
    ],
    [tensorProto(10, [3], field(4, fromHex("010002"))), "INVALID_VALUE", /0 or 1.*found 2/, 12],
    [tensorProto(1, [2, -1]), "INVALID_SHAPE", /axis 1, found -1/, 2],
    [tensorProto(101, []), "INVALID_DTYPE", /float32_ref/, 0],
    [tensorProto(34, []), "INVALID_DTYPE", /unknown number 34/, 0],
    [new Uint8Array(0), "INVALID_DTYPE", /no bytes/],
    // TensorFlow parses a field even when it goes on to ignore it.
    [concat(PAIR, field(10, fromHex("ff".repeat(10) + "01"))), "MALFORMED", /int64_val/, 18],
    [concat(PAIR, field(15, field(1, fromHex("ff")))), "MALFORMED", /UTF-8/, 22],
  ];
  for (const [bytes, ...expected] of cases)
    assert.throws(() => decode(bytes), failsWith(...expected));
});

test("bad arguments are TensorProtoErrors", () => {
  for (const bytes of [undefined, null, "08011200", [8, 1], 7, {}]) {
    assert.throws(() => decode(bytes), failsWith("INVALID_ARGUMENT"));
  }
  for (const options of [null, { copy: 0 }, { maxBytes: NaN }, { maxBytes: -1 }, { slice: 3 }]) {
    assert.throws(() => decode(PAIR, options), failsWith("INVALID_ARGUMENT"));
  }
  assert.throws(() => decode(PAIR, { dtype: "constructor" }), failsWith("INVALID_DTYPE"));
});

test("an invalid tensor in a variant goes missing, as in TensorFlow, but with a warning", () => {
  const broken = tensorProto(1, [3], field(4, floats(1)));
  const bytes = tensorProto(
    21,
    [],
    field(15, field(1, utf8("x")), field(3, broken), field(3, PAIR)),
  );
  const { data, warnings } = decode(bytes);
  assert.deepEqual(data[0].tensors, [decode(PAIR)]);
  assert.deepEqual(
    warnings.map(({ code }) => code),
    ["DROPPED_TENSOR"],
  );
});

test("inspect describes a fill of any size without expanding it", () => {
  const bytes = tensorProto(
    3,
    [2 ** 40],
    packed(7, [5, 300]),
    varintField(99, 1),
    varintField(99, 2),
  );
  assert.deepEqual(inspect(bytes), {
    dtype: "int32",
    shape: [2 ** 40],
    storage: "fields",
    field: "int_val",
    storedValues: 2,
    warnings: [],
    fields: [
      { number: 1, name: "dtype", wireType: 0, start: 0, valueStart: 1, end: 2, occurrences: 1 },
      {
        number: 2,
        name: "tensor_shape",
        wireType: 2,
        start: 2,
        valueStart: 4,
        end: 13,
        occurrences: 1,
      },
      {
        number: 7,
        name: "int_val",
        wireType: 2,
        start: 13,
        valueStart: 15,
        end: 18,
        occurrences: 1,
      },
      { number: 99, name: null, wireType: 0, start: 18, valueStart: 20, end: 24, occurrences: 2 },
    ],
  });
  assert.equal(inspect(PAIR).storage, "content");
  assert.equal(inspect(tensorProto(1, [2])).storage, "none");
  assert.deepEqual(
    listFields(bytes.subarray(0, 17)).map(({ name }) => name),
    ["dtype", "tensor_shape"],
  );
});

test("locate links elements and bytes both ways", () => {
  const fill = tensorProto(3, [9], packed(7, [5, 300]));
  assert.deepEqual(locate(fill, { index: 0 }), { index: 0, start: 10, end: 11 });
  assert.deepEqual(locate(fill, { index: 8 }), { index: 1, start: 11, end: 13 });
  assert.deepEqual(locate(fill, { offset: 12 }), { index: 1, start: 11, end: 13 });
  for (const target of [{ index: 9 }, { offset: 9 }, { offset: 13 }])
    assert.equal(locate(fill, target), null);
  const complex = encode(tensor(new Float32Array(20), { dtype: "complex64" }));
  assert.deepEqual(locate(complex, { index: 7 }), { index: 7, start: 66, end: 74 });
  assert.deepEqual(locate(complex, { offset: 73 }), { index: 7, start: 66, end: 74 });
  const strings = encode(tensor(["a", "bc"]), { storage: "content" });
  assert.deepEqual(locate(strings, { index: 1 }), { index: 1, start: 13, end: 15 });
});

test("a delimited stream round-trips, and yields every whole tensor before a cut", () => {
  const tensors = [tensor([1, 2]), tensor("text"), tensor(new Int16Array(5000))];
  const stream = encodeDelimited(tensors);
  assert.deepEqual(
    stream,
    concat(tensors.map((each) => encode(each)).flatMap((bytes) => [varint(bytes.length), bytes])),
  );
  assert.deepEqual([...decodeDelimited(stream)], tensors);
  assert.deepEqual([...decodeDelimited(encodeDelimited([]))], []);
  const cut = decodeDelimited(stream.subarray(0, -1));
  assert.deepEqual([cut.next().value, cut.next().value], tensors.slice(0, 2));
  assert.throws(() => cut.next(), failsWith("TRUNCATED", /cut short/, 30));
});
