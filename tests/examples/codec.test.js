import assert from "node:assert/strict";
import { test } from "node:test";
import { encode, decodeStrings, tensor } from "tensorproto";
import {
  decodeExample,
  decodeSequenceExample,
  encodeExample,
  encodeExamples,
  encodeSequenceExample,
  parseExamples,
} from "tensorproto/examples";
import { example, mapEntry, payloadsOf } from "../files/formats.js";
import { readSample } from "../files/support.js";
import { bytesOf, concat, field, packed, tag, utf8, varintField } from "../support/bytes.js";
import { failsWith } from "../support/errors.js";
import { Random } from "../support/random.js";
import { floatBytes, floats, ints, NO_LIST, range, strings } from "./support.js";

const longs = (...values) => tensor(BigInt64Array.from(values, BigInt));
const list = (...values) => tensor(values, { dtype: "string" });

test("numbers are converted by the rules of tensor", () => {
  const encodeAs = (x, dtype, encoding) =>
    encodeExample({ x }, { features: { x: { dtype, encoding } } });
  for (const value of [1e39, [1, -1e39], Float64Array.of(1e39), 10n ** 39n]) {
    assert.throws(() => encodeAs(value, "float32"), failsWith("INVALID_VALUE", /"x".*float32/));
  }
  assert.throws(() => encodeAs(7e4, "float16", "raw"), failsWith("INVALID_VALUE", /float16/));
  assert.deepEqual([...decodeExample(encodeAs(1, "float16", "raw")).x.data[0]], [0, 0x3c]);
});

test("decodeExample gives each list as a tensor", () => {
  const bytes = example({
    i: ints(1, -1, 2n ** 63n - 1n),
    f: floats(0.5, NaN),
    s: strings("a", "", "é"),
    one: strings("only"),
    none: ints(),
    kindless: NO_LIST,
    名前: floats(),
  });
  assert.deepEqual(decodeExample(bytes), {
    i: longs(1, -1, 2n ** 63n - 1n),
    f: tensor([0.5, NaN]),
    s: list("a", "", "é"),
    one: list("only"),
    none: longs(),
    名前: tensor([]),
  });
  assert.deepEqual(decodeExample(new Uint8Array(0)), {});
});

test("decodeExample reads every layout that protobuf does", () => {
  const unpacked = field(
    3,
    varintField(1, 1),
    packed(1, [2, 3]),
    varintField(9, 9),
    varintField(1, 4),
  );
  const bytes = concat(
    example({ a: ints(9), gone: ints(1) }),
    field(
      1,
      mapEntry(1, "a", unpacked),
      mapEntry(1, "gone", NO_LIST),
      field(1, field(2, floats(1)), field(1, utf8("swapped")), field(2, floats(2))),
      mapEntry(1, "replaced", ints(1), field(2, tag(1, 5), floatBytes([7]))),
    ),
  );
  assert.deepEqual(decodeExample(bytes), {
    a: longs(1, 2, 3, 4),
    swapped: tensor([1, 2]),
    replaced: tensor([7]),
  });
});

test("strings are copies, unless a view will do", () => {
  for (const size of [3, 100_000]) {
    const image = new Random(1).bytes(size);
    const bytes = encodeExample({ image, pair: [image, image] });
    assert.deepEqual(bytes, example({ image: strings(image), pair: strings(image, image) }));
    const [copied, viewed] = [decodeExample(bytes), decodeExample(bytes, { copy: false })];
    assert.deepEqual(viewed, copied);
    bytes.fill(0);
    assert.deepEqual([copied.image.data, viewed.image.data], [[image], [new Uint8Array(size)]]);
  }
});

test("names are only names", () => {
  const values = JSON.parse(
    '{"__proto__": "x", "constructor": "y", "": "z", "Aa": "1", "BB": "2"}',
  );
  const decoded = decodeExample(encodeExample(values));
  assert.deepEqual(Object.keys(decoded).sort(), Object.keys(values).sort());
  assert.equal(Object.getPrototypeOf(decoded), Object.prototype);
});

test("what is no Example is refused", () => {
  const [sequence] = payloadsOf(readSample("tfrecord/sequence_examples.tfrecord"));
  assert.throws(() => decodeExample(sequence), failsWith("WRONG_FORMAT", /decodeSequenceExample/));
  assert.throws(() => decodeExample(encode(tensor(1))), failsWith("WRONG_FORMAT"));
  const bad = (feature) => () => decodeExample(example({ x: feature }));
  assert.throws(bad(field(2, field(1, utf8("abc")))), failsWith("MALFORMED", /"x".*3 bytes/));
  assert.throws(
    bad(field(3, field(1, Uint8Array.of(1, 128)))),
    failsWith("MALFORMED", /cut short/),
  );
  const badName = field(1, field(1, field(1, Uint8Array.of(255)), field(2, ints(1))));
  assert.throws(() => decodeExample(badName), failsWith("MALFORMED", /UTF-8/));
  const whole = example({ a: ints(300), b: strings("text") });
  for (const size of range(whole.length - 1, 1)) {
    assert.throws(() => decodeExample(whole.subarray(0, size)), failsWith("TRUNCATED"));
  }
});

test("encodeExample takes values that say what they are, and sorts the keys by their bytes", () => {
  const bytes = encodeExample({
    "\u{10000}": true,
    "\uffff": [1n, -2n],
    text: "é",
    bytes: Uint8Array.of(0, 255),
    texts: ["a", utf8("b")],
    floats: Float32Array.of(1.5),
    doubles: Float64Array.of(0.25),
    shorts: Int16Array.of(-1),
    matrix: tensor([[1], [2]], { dtype: "uint8" }),
    packed: decodeStrings(encode(list("p", "q"))),
    empty: new Float32Array(0),
    kindless: null,
    absent: undefined,
  });
  const expected = example({
    bytes: strings(Uint8Array.of(0, 255)),
    doubles: floats(0.25),
    empty: floats(),
    floats: floats(1.5),
    kindless: NO_LIST,
    matrix: ints(1, 2),
    packed: strings("p", "q"),
    shorts: ints(-1),
    text: strings("é"),
    texts: strings("a", "b"),
    "\uffff": ints(1, -2),
    "\u{10000}": ints(1),
  });
  assert.deepEqual(bytes, expected);
  assert.deepEqual(encodeExample(new Map([["a", 1n]])), example({ a: ints(1) }));
});

test("features give the kind of bare numbers, encodings, and shapes to check", () => {
  const features = {
    a: { dtype: "int64" },
    b: { dtype: "float32" },
    c: { dtype: "int16", encoding: "raw" },
    d: { dtype: "float64", shape: [1, 2], encoding: "tensor" },
    e: { dtype: "string", ragged: true },
  };
  assert.deepEqual(
    encodeExample({ a: [1, 2], b: 0.1, c: [1, -1], d: [1, 2], e: [] }, { features }),
    example({
      a: ints(1, 2),
      b: floats(0.1),
      c: strings(bytesOf(Int16Array.of(1, -1))),
      d: strings(encode(tensor([[1, 2]], { dtype: "float64" }))),
      e: strings(),
    }),
  );
  const refused = (values, code, pattern) =>
    assert.throws(() => encodeExample(values, { features }), failsWith(code, pattern));
  refused({ x: 1 }, "INVALID_ARGUMENT", /"x".*int64 or float32/);
  refused({ x: [] }, "INVALID_ARGUMENT", /empty array/);
  refused({ x: 2n ** 63n }, "INVALID_VALUE");
  refused({ x: BigUint64Array.of(2n ** 63n) }, "INVALID_VALUE");
  refused({ x: Float64Array.of(0.1) }, "DATA_LOSS", /round 0.1/);
  refused({ x: tensor([1], { dtype: "float16" }) }, "DTYPE_MISMATCH", /encoding/);
  refused({ x: { dtype: "float32", shape: [2], data: new Float32Array(1) } }, "SIZE_MISMATCH");
  refused({ x: {} }, "INVALID_ARGUMENT");
  refused({ a: 1.5 }, "INVALID_VALUE", /"a".*1.5/);
  refused({ a: "1" }, "INVALID_VALUE");
  refused({ c: 40000 }, "INVALID_VALUE");
  refused({ d: [1, 2, 3] }, "SIZE_MISMATCH", /2 values for float64 \[1, 2\], found 3/);
});

test("a SequenceExample goes both ways", () => {
  const bytes = concat(
    example({ id: ints(7) }),
    field(
      2,
      mapEntry(1, "empty"),
      mapEntry(1, "rows", field(1, floats(1, 2)), field(1, floats(3, 4))),
      mapEntry(1, "words", field(1, strings("a")), field(1, strings())),
    ),
  );
  const decoded = decodeSequenceExample(bytes);
  assert.deepEqual(decoded, {
    context: { id: longs(7) },
    featureLists: {
      empty: [],
      rows: [tensor([1, 2]), tensor([3, 4])],
      words: [list("a"), list()],
    },
  });
  assert.deepEqual(encodeSequenceExample(decoded), bytes);
  const rows = tensor([1, 2, 3, 4], { shape: [2, 2] });
  const featureLists = { words: ["a", []], rows, empty: [] };
  const features = { words: { dtype: "string" } };
  assert.deepEqual(
    encodeSequenceExample({ context: { id: 7n }, featureLists }, { features }),
    bytes,
  );
  const gap = field(2, mapEntry(1, "x", field(1), field(1, ints(1))));
  assert.deepEqual(decodeSequenceExample(gap).featureLists.x, [longs(), longs(1)]);
});

test("encodeExamples writes a record for each row of any kind of column", () => {
  const columns = {
    a: tensor([1, 2, 3, 4], { shape: [2, 2] }),
    b: { values: tensor([5, 6, 7], { dtype: "int32" }), rowSplits: Int32Array.of(0, 0, 3) },
    c: { shape: [2], bytes: utf8("xyz"), offsets: Int32Array.of(0, 1, 3) },
    d: BigInt64Array.of(-1n, 0n),
    e: [["p"], ["q", "r"]],
  };
  assert.deepEqual(encodeExamples({ size: 2, columns }), [
    example({ a: floats(1, 2), b: ints(), c: strings("x"), d: ints(-1), e: strings("p") }),
    example({
      a: floats(3, 4),
      b: ints(5, 6, 7),
      c: strings("yz"),
      d: ints(0),
      e: strings("q", "r"),
    }),
  ]);
  assert.deepEqual(encodeExamples({ size: 0, columns: { a: tensor([]) } }), []);
  const refused = (x, code) =>
    assert.throws(() => encodeExamples({ size: 2, columns: { x } }), failsWith(code, /"x"/));
  refused(tensor([1, 2, 3, 4]), "SIZE_MISMATCH");
  refused(new Float32Array(3), "SIZE_MISMATCH");
  refused({ ...columns.b, rowSplits: Int32Array.of(0, 2, 1) }, "SIZE_MISMATCH");
  refused({ ...columns.b, rowSplits: Int32Array.of(0, 2, 4) }, "SIZE_MISMATCH");
  refused({ ...columns.c, offsets: Int32Array.of(0, 1, 4) }, "INVALID_VALUE");
});

test("batches of any size of value survive a round trip", () => {
  const random = new Random(3);
  const features = {
    longs: { dtype: "int64", ragged: true },
    shorts: { dtype: "int16", ragged: true },
    floats: { dtype: "float32", ragged: true },
    texts: { dtype: "string", ragged: true },
    halves: { dtype: "float16", ragged: true, encoding: "tensor" },
    pairs: { dtype: "complex64", ragged: true, encoding: "raw" },
  };
  for (const longest of [2, 40, 3000, 40_000]) {
    const size = 5;
    const columns = {};
    for (const [name, { dtype }] of Object.entries(features)) {
      const rowSplits = new Int32Array(size + 1);
      for (const row of range(size)) rowSplits[row + 1] = rowSplits[row] + random.below(longest);
      columns[name] = { values: random.tensor(dtype, [rowSplits[size]]), rowSplits };
    }
    const records = encodeExamples({ size, columns }, { features });
    assert.deepEqual(parseExamples(records, features), { size, columns });
    for (const bytes of records) assert.deepEqual(encodeExample(decodeExample(bytes)), bytes);
  }
});
