import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import {
  decode,
  encode,
  equals,
  format,
  formatElements,
  inspect,
  tensor,
  toArray,
  unpackVariant,
} from "tensorproto";
import { toCsv } from "tensorproto/files";
import { concat, field, packed, tag, tensorProto, utf8 } from "../support/bytes.js";
import { failsWith } from "../support/errors.js";

const inVariant = (...tensors) =>
  tensorProto(
    21,
    [],
    field(
      15,
      tensors.map((bytes) => field(3, bytes)),
    ),
  );

function nested(levels, wrap = inVariant) {
  let bytes = tensorProto(1, [1]);
  for (let level = 0; level < levels; level++) bytes = wrap(bytes);
  return bytes;
}

test("maxBytes is exact for numbers, and 2 GiB by default", () => {
  const fill = tensorProto(3, [1000], packed(7, [1]));
  assert.equal(decode(fill, { maxBytes: 4000 }).data.length, 1000);
  assert.throws(() => decode(fill, { maxBytes: 3999 }), failsWith("LIMIT_EXCEEDED", /3999.*4000/));
  assert.throws(() => decode(tensorProto(4, [2 ** 31 + 1])), failsWith("LIMIT_EXCEEDED"));
  assert.throws(() => decode(tensorProto(18, [2 ** 31, 2 ** 31])), failsWith("LIMIT_EXCEEDED"));
});

test("strings, variants and nested tensors count in full", () => {
  const cases = [
    tensorProto(7, [1e8]),
    tensorProto(7, [1e6], field(8, utf8("x".repeat(5000)))),
    tensorProto(20, [1e7]),
    tensorProto(21, [1e7]),
    inVariant(...Array(3).fill(tensorProto(4, [2 ** 30], packed(7, [1])))),
    inVariant(inVariant(tensorProto(1, [2 ** 40]))),
  ];
  for (const bytes of cases) {
    assert.throws(() => decode(bytes), failsWith("LIMIT_EXCEEDED", /maxBytes/));
    assert.deepEqual(inspect(bytes).warnings, []);
  }
});

test("an array that cannot be allocated is an error, and the next call works", () => {
  for (const bytes of [
    tensorProto(2, [2 ** 46]),
    tensorProto(3, [2 ** 46], packed(7, [1])),
    tensorProto(7, [2 ** 40]),
  ]) {
    assert.throws(() => decode(bytes, { maxBytes: Infinity }), failsWith("OUT_OF_MEMORY"));
    assert.deepEqual(decode(encode(tensor(1))), tensor(1));
  }
});

test("nesting stops where protobuf's does, in both directions", () => {
  // A tensor and its variant are two messages; the innermost shape and its dim are two more.
  const deepest = decode(nested(49));
  assert.deepEqual(decode(encode(deepest)), deepest);
  const inContent = (bytes) => tensorProto(21, [], field(4, field(3, field(3, bytes)).subarray(1)));
  for (const bytes of [
    nested(50),
    nested(2000),
    nested(2000, inContent),
    concat(Array(5000).fill(tag(20, 3))),
  ]) {
    assert.throws(() => decode(bytes), failsWith("LIMIT_EXCEEDED", /nesting/));
  }
  const variant = { typeName: "", metadata: new Uint8Array(), tensors: [deepest] };
  const deeper = { dtype: "variant", shape: [], data: [variant] };
  assert.throws(() => encode(deeper), failsWith("LIMIT_EXCEEDED", /nesting/));
  variant.tensors = [deeper];
  assert.throws(() => encode(deeper), failsWith("LIMIT_EXCEEDED", /nesting/));
});

test("an encoding of 2 GiB is refused before it is written", () => {
  const data = Array(2048).fill(new Uint8Array(2 ** 20));
  assert.throws(
    () => encode({ dtype: "string", shape: [2048], data }),
    failsWith("LIMIT_EXCEEDED", /2 GiB/),
  );
});

const variantOf = (typeName, ...tensors) =>
  field(
    15,
    field(1, utf8(typeName)),
    tensors.map((bytes) => field(3, bytes)),
  );

test("toArray counts bigints, and all the tensors in variants, before it makes any", () => {
  const wrapped = (bytes) => variantOf("tensorflow::Tensor", bytes);
  const splits = tensorProto(9, [3e7]);
  const ragged = decode(
    tensorProto(21, [], variantOf("RaggedTensorVariant", splits, tensorProto(1, [0]))),
  );
  const cases = [
    decode(tensorProto(21, [], wrapped(tensorProto(9, [6e7])))),
    decode(tensorProto(21, [40], Array(40).fill(wrapped(tensorProto(4, [7e6, 0]))))),
    decode(tensorProto(18, [1e7])),
    ragged,
  ];
  for (const each of cases)
    assert.throws(() => toArray(each), failsWith("LIMIT_EXCEEDED", /too large/));
  assert.throws(() => unpackVariant(ragged.data[0]), failsWith("LIMIT_EXCEEDED", /ragged/));
});

test("text that would be too long is refused before it is made", () => {
  const zeros = decode(tensorProto(4, [1e9]));
  assert.match(format(zeros, { threshold: 1e8 }), /\[0, 0, 0, \.\.\., 0, 0, 0\]/);
  for (const print of [
    () => format(zeros, { threshold: Infinity }),
    () => format(zeros, { edgeItems: 1e8 }),
    () => formatElements(zeros),
  ]) {
    assert.throws(print, failsWith("LIMIT_EXCEEDED", /printing/));
  }
  const strings = decode(tensorProto(7, [600_000], field(8, utf8("a".repeat(1000)))));
  assert.throws(() => toCsv(strings), failsWith("LIMIT_EXCEEDED", /CSV/));
});

test("empty elements at the end of a variant or resource tensor are kept", () => {
  for (const [dtype, first] of [
    [21, variantOf("t")],
    [20, field(14, field(3, utf8("n")))],
  ]) {
    const filled = decode(tensorProto(dtype, [5000], first));
    for (const storage of ["content", "fields", "compact"])
      assert.deepEqual(decode(encode(filled, { storage })), filled);
    assert.equal(equals(filled, { ...filled, data: filled.data.with(-1, filled.data[0]) }), false);
  }
});

/** Runs a scenario with a 256 MB JavaScript heap and 40 MB of WebAssembly memory. */
function underCap(scenario) {
  const script = fileURLToPath(new URL("memory-scenarios.js", import.meta.url));
  const caps = ["--max-old-space-size=256", "--wasm-max-mem-pages=640", "--expose-gc"];
  return JSON.parse(
    execFileSync(process.execPath, [...caps, script, scenario], { encoding: "utf8" }),
  );
}

test("a 256 MB tensor never enters the WebAssembly heap", () => {
  const { instances, heap } = underCap("large");
  assert.equal(instances, 1);
  assert.ok(heap <= 32e6, `${heap} bytes`);
});

test("millions of tiny fields take no memory", () => {
  const { results, heap } = underCap("tiny");
  assert.deepEqual(results, [4e6, 4e6, 1, 1, "INVALID_SHAPE", 1.6e7]);
  assert.ok(heap <= 8e6, `${heap} bytes`);
});

test("fills of strings and variants are printed and nested in little memory", () => {
  const { results, heap } = underCap("fills");
  assert.deepEqual(results, [
    [600_000, true],
    [1e6, true],
  ]);
  assert.ok(heap <= 8e6, `${heap} bytes`);
});

test("running out of WebAssembly memory is an error, and the next call works", () => {
  assert.deepEqual(underCap("exhaust").results, ["OUT_OF_MEMORY", 1]);
});

test("a million good and bad calls leave both heaps flat", () => {
  const { instances, growth, jsGrowth } = underCap("churn");
  assert.deepEqual([instances, growth], [1, 0]);
  assert.ok(jsGrowth < 2e6, `${jsGrowth} bytes`);
});
