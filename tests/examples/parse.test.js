import assert from "node:assert/strict";
import { test } from "node:test";
import { encode, tensor } from "tensorproto";
import { encodeExample, parseExamples, transferables } from "tensorproto/examples";
import { example } from "../files/formats.js";
import { bytesOf, concat, field, tensorProto, utf8 } from "../support/bytes.js";
import { failsWith } from "../support/errors.js";
import { floatBytes, floats, ints, NO_LIST, range, strings } from "./support.js";

/** Parses records that have only the feature `x`, or lack it where the item is undefined. */
function columnOf(feature, ...lists) {
  const records = lists.map((x) => example(x ? { x } : {}));
  return parseExamples(records, { x: feature }).columns.x;
}
const of = (dtype, values) => tensor(values, { dtype });
const refuses = (code, pattern, feature, ...lists) =>
  assert.throws(() => columnOf(feature, ...lists), failsWith(code, pattern));

test("fixed features, with defaults where they are missing or have no list", () => {
  assert.deepEqual(columnOf({ dtype: "int64" }, ints(1), ints(-2)), of("int64", [1, -2]));
  assert.deepEqual(
    columnOf(
      { dtype: "float32", shape: [1, 2], default: [[8, 9]] },
      floats(1, 2),
      undefined,
      NO_LIST,
    ),
    tensor([[[1, 2]], [[8, 9]], [[8, 9]]]),
  );
  assert.deepEqual(
    columnOf({ dtype: "string", shape: [2], default: "-" }, undefined, strings("a", "")),
    tensor(["-", "-", "a", ""], { shape: [2, 2] }),
  );
  assert.deepEqual(
    columnOf({ dtype: "int32", shape: [2], default: 7 }, undefined),
    of("int32", [[7, 7]]),
  );
  assert.deepEqual(columnOf({ dtype: "float32", shape: [3] }), tensor([], { shape: [0, 3] }));
});

test("padded features", () => {
  const lists = [ints(1, 2), undefined, ints(3, 4, 5, 6), ints()];
  assert.deepEqual(
    columnOf({ dtype: "int64", shape: [null, 2], default: -1 }, ...lists),
    tensor([1, 2, -1, -1, -1, -1, -1, -1, 3, 4, 5, 6, -1, -1, -1, -1], {
      dtype: "int64",
      shape: [4, 2, 2],
    }),
  );
  assert.deepEqual(
    columnOf({ dtype: "string", shape: [null] }, strings("a"), strings("b", "c")),
    tensor(["a", "", "b", "c"], { shape: [2, 2] }),
  );
  assert.deepEqual(columnOf({ dtype: "float32", shape: [null] }, undefined).shape, [1, 0]);
});

test("ragged and packed features", () => {
  assert.deepEqual(columnOf({ dtype: "float32", ragged: true }, floats(1), NO_LIST, floats(2, 3)), {
    values: tensor([1, 2, 3]),
    rowSplits: Int32Array.of(0, 1, 1, 3),
  });
  assert.deepEqual(
    columnOf({ dtype: "string", ragged: true, packed: true }, strings("ab", "c"), undefined),
    {
      values: { shape: [2], bytes: utf8("abc"), offsets: Int32Array.of(0, 2, 3) },
      rowSplits: Int32Array.of(0, 2, 2),
    },
  );
});

test("a repeated key's last value wins, but a dense feature passes over one with no list", () => {
  const parse = (feature, ...lists) =>
    parseExamples([concat(lists.map((x) => example({ x })))], { x: feature }).columns.x;
  assert.deepEqual(parse({ dtype: "int64" }, floats(1), ints(2)), of("int64", [2]));
  assert.deepEqual(parse({ dtype: "int64" }, ints(2), NO_LIST), of("int64", [2]));
  assert.deepEqual(parse({ dtype: "int64", ragged: true }, ints(2), NO_LIST).values.shape, [0]);
});

test("integers are narrowed only if they fit", () => {
  const limits = {
    bool: [0n, 1n],
    int4: [-8n, 7n],
    uint8: [0n, 255n],
    int16: [-32768n, 32767n],
    int32: [-(2n ** 31n), 2n ** 31n - 1n],
    uint32: [0n, 2n ** 32n - 1n],
  };
  for (const [dtype, [least, most]] of Object.entries(limits)) {
    for (const count of [0, 3, 101]) {
      const padding = range(count).map((i) => BigInt(i % 2));
      const feature = { dtype, ragged: true };
      for (const value of [least, most]) {
        const values = [...padding, value];
        assert.deepEqual(columnOf(feature, ints(...values)).values, of(dtype, values));
      }
      for (const value of [least - 1n, most + 1n]) {
        refuses("INVALID_VALUE", new RegExp(`found ${value}$`), feature, ints(...padding, value));
      }
    }
  }
  refuses("INVALID_VALUE", /found -1/, { dtype: "uint64" }, ints(-1));
});

test("raw bytes and serialized tensors are decoded in place", () => {
  const raw = { dtype: "int16", shape: [2], encoding: "raw", default: 0 };
  assert.deepEqual(
    columnOf(raw, strings(bytesOf(Int16Array.of(1, -1))), undefined),
    tensor([1, -1, 0, 0], { dtype: "int16", shape: [2, 2] }),
  );
  refuses("SIZE_MISMATCH", /3 bytes/, raw, strings("abc"));
  refuses("INVALID_VALUE", /"x"/, { dtype: "bool", encoding: "raw" }, strings("\x02"));

  const stored = (values, storage) => strings(encode(of("float64", values), { storage }));
  const feature = { dtype: "float64", shape: [null, 2], encoding: "tensor" };
  assert.deepEqual(
    columnOf(
      feature,
      stored([[1, 2]]),
      stored(
        [
          [3, 3],
          [3, 3],
        ],
        "compact",
      ),
    ),
    tensor([1, 2, 0, 0, 3, 3, 3, 3], { dtype: "float64", shape: [2, 2, 2] }),
  );
  refuses(
    "SIZE_MISMATCH",
    /\[null, 2\], found one of float64 \[2, 1\]/,
    feature,
    stored([[1], [2]]),
  );
  refuses("DTYPE_MISMATCH", /found one of float32/, feature, strings(encode(tensor([[1, 2]]))));
  const tooMany = strings(tensorProto(1, [1], field(5, floatBytes([1, 2]))));
  refuses("DATA_LOSS", /found 2/, { dtype: "float32", shape: [1], encoding: "tensor" }, tooMany);
});

test("an error names the record and the feature, with what was expected and found", () => {
  const pair = { dtype: "float32", shape: [2] };
  const good = floats(1, 2);
  refuses(
    "SIZE_MISMATCH",
    /^record 1: feature "x": expected 2 values for float32 \[2\], found 3$/,
    pair,
    good,
    floats(1, 2, 3),
  );
  refuses("SIZE_MISMATCH", /found 0$/, { ...pair, default: 0 }, floats());
  refuses("DTYPE_MISMATCH", /record 0.*a float_list, found an int64_list/, pair, ints());
  refuses("NOT_FOUND", /record 2.*no default/, pair, good, good, undefined);
  refuses("SIZE_MISMATCH", /a multiple of 2/, { ...pair, shape: [null, 2] }, floats(1));
  assert.throws(
    () => parseExamples([example({}), utf8("\x0a\x05")], {}),
    failsWith("TRUNCATED", /^record 1/),
  );
});

test("features that cannot be right are refused", () => {
  refuses("INVALID_DTYPE", /give an encoding/, { dtype: "float64" });
  refuses("INVALID_ARGUMENT", /"defualt"/, { dtype: "int64", defualt: 0 });
  refuses("INVALID_ARGUMENT", /ragged/, { dtype: "int64", ragged: true, default: 0 });
  refuses("INVALID_ARGUMENT", /only strings/, { dtype: "int64", packed: true });
  refuses("INVALID_SHAPE", /null/, { dtype: "int64", shape: [2, null] });
  refuses("SIZE_MISMATCH", /default/, { dtype: "int64", shape: [3], default: [1, 2] });
  refuses("INVALID_VALUE", /"x"/, { dtype: "uint8", default: -1 });
  assert.throws(() => parseExamples(example({}), {}), failsWith("INVALID_ARGUMENT", /list/));
});

test("a batch that would be far larger than its records is refused", () => {
  const huge = strings(tensorProto(1, [2 ** 40], field(5, floatBytes([1]))));
  refuses("LIMIT_EXCEEDED", /"x"/, { dtype: "float32", ragged: true, encoding: "tensor" }, huge);
  const long = strings(new Uint8Array(2 ** 22));
  const padded = { dtype: "uint8", shape: [null], encoding: "raw" };
  refuses("LIMIT_EXCEEDED", /"x"/, padded, long, ...new Array(1000));
});

test("long lists, large strings and many similar names", () => {
  const values = BigInt64Array.from(range(1_500_000), (i) => BigInt(i * i) - 99n);
  const image = new Uint8Array(300_000).map((_, i) => i);
  const names = range(300).map((i) => `a/long/shared/prefix/${i}/and/suffix`);
  const bytes = encodeExample({
    values,
    image,
    ...Object.fromEntries(names.map((name) => [name, name])),
  });
  const { columns } = parseExamples([bytes, bytes], {
    values: { dtype: "int64", shape: [values.length] },
    image: { dtype: "string" },
    ...Object.fromEntries(names.map((name) => [name, { dtype: "string" }])),
  });
  assert.deepEqual(columns.values.data.subarray(values.length), values);
  assert.deepEqual(columns.image.data, [image, image]);
  for (const name of names) assert.deepEqual(columns[name].data[1], utf8(name));
});

test("a batch can be transferred", () => {
  const record = example({ a: ints(1), b: strings("x", "y") });
  const features = { a: { dtype: "int32" }, b: { dtype: "string", ragged: true } };
  const batch = parseExamples([record], features);
  const moved = structuredClone(batch, { transfer: transferables(batch) });
  assert.equal(batch.columns.b.values.data[0].length, 0);
  assert.deepEqual(moved, parseExamples([record], features));
});
