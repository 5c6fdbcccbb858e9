import assert from "node:assert/strict";
import { test } from "node:test";
import {
  assemble,
  decode,
  decodeSlice,
  encode,
  encodeSlice,
  formatSlice,
  intersectSlices,
  parseSlice,
  slice,
  sliceShape,
  tensor,
  TensorProtoError,
  toArray,
} from "tensorproto";
import { fromBase64, packed, tensorProto } from "../support/bytes.js";
import { readCorpus } from "../support/corpus.js";
import { failsWith } from "../support/errors.js";
import { Random } from "../support/random.js";

for (const line of readCorpus("slices")) {
  test(line.name, () => {
    const read = () =>
      line.spec === undefined ? decodeSlice(fromBase64(line.proto)) : parseSlice(line.spec);
    if (line.other !== undefined) {
      const both = intersectSlices(read(), line.other);
      assert.equal(both && formatSlice(both), line.expect.spec);
      return;
    }
    const bytes = fromBase64(line.tensor);
    if (line.error && !line.judge.includes("SliceTensorShape")) {
      assert.throws(read, TensorProtoError);
      return;
    }
    const part = read();
    const cuts = [() => decode(bytes, { slice: part }), () => slice(decode(bytes), part)];
    if (line.error) {
      for (const cut of [...cuts, () => sliceShape(part, line.shape)])
        assert.throws(cut, failsWith("INVALID_SLICE"));
      return;
    }
    const { spec, proto, shape, values } = line.expect;
    assert.equal(formatSlice(part), spec);
    assert.deepEqual(encodeSlice(part), fromBase64(proto));
    assert.deepEqual(sliceShape(part, line.shape), shape);
    for (const cut of cuts)
      assert.deepEqual(cut(), { dtype: "int32", shape, data: Int32Array.from(values) });
  });
}

function naiveSlice(nested, [extent, ...inner]) {
  if (!extent) return nested;
  return nested
    .slice(extent.start, extent.start + (extent.length ?? Infinity))
    .map((row) => naiveSlice(row, inner));
}

test("slicing agrees with slicing nested arrays, for every storage and for fills", () => {
  const random = new Random(1);
  for (let round = 0; round < 400; round++) {
    const dtype = random.pick([
      "int16",
      "int64",
      "float32",
      "complex128",
      "bool",
      "int4",
      "string",
      "float8_e5m2",
    ]);
    const whole = random.tensor(dtype, round % 50 === 0 ? [30, 7, 90] : random.shape());
    const from = random.below(whole.data.length);
    if (round % 2 && from < whole.data.length) whole.data.fill(whole.data[from], from);
    const part = random.slice(whole.shape);
    const expected = naiveSlice(toArray(whole), part);
    assert.deepEqual(toArray(slice(whole, part)), expected);
    for (const storage of ["content", "fields", "compact"]) {
      const options = {
        slice: round % 3 ? part : formatSlice(part),
        copy: round % 5 > 0,
        strict: true,
      };
      assert.deepEqual(toArray(decode(encode(whole, { storage }), options)), expected);
    }
  }
});

test("only the slice counts against maxBytes", () => {
  const fill = tensorProto(3, [2 ** 40, 2], packed(7, [1, 7]));
  assert.deepEqual(toArray(decode(fill, { slice: "0,2:-", maxBytes: 16 })), [
    [1, 7],
    [7, 7],
  ]);
  assert.deepEqual(toArray(decode(fill, { slice: `${2 ** 39},1:-`, maxBytes: 8 })), [[7, 7]]);
  const variants = ["a", "b", "c"].map((typeName) => ({
    typeName,
    metadata: new Uint8Array(),
    tensors: [],
  }));
  assert.deepEqual(decode(encode(tensor(variants, { dtype: "variant" })), { slice: "1,1" }).data, [
    variants[1],
  ]);
});

test("a missing length, null and -1 all mean the whole axis", () => {
  assert.equal(
    formatSlice([{ start: 0 }, { start: 0, length: null }, { start: 0, length: -1 }]),
    "-:-:-",
  );
  assert.throws(
    () => formatSlice([{ start: 1, length: null }]),
    failsWith("INVALID_SLICE", /start of 0/),
  );
  assert.throws(() => formatSlice([{ start: 0.5, length: 1 }]), failsWith("INVALID_SLICE", /0.5/));
  assert.throws(() => parseSlice("0:10"), failsWith("INVALID_SLICE", /"start,length" or "-"/));
});

/** Cuts a box in two at random, again and again. */
function partition(random, box) {
  const axis = random.below(box.length);
  if (!(box[axis]?.length > 1) || random.below(6) === 0) return [box];
  const { start, length } = box[axis];
  const first = 1 + random.below(length - 1);
  const halves = [
    { start, length: first },
    { start: start + first, length: length - first },
  ];
  return halves.flatMap((extent) => partition(random, box.with(axis, extent)));
}

test("assemble undoes any partition, in any order", () => {
  const random = new Random(2);
  for (let round = 0; round < 100; round++) {
    const whole = random.tensor(
      random.pick(["uint8", "complex64", "string"]),
      random.shape().map((size) => size + 1),
    );
    const boxes = partition(
      random,
      whole.shape.map((length) => ({ start: 0, length })),
    );
    const parts = boxes
      .map((box) => ({ slice: box, tensor: slice(whole, box) }))
      .sort(() => random.float() - 0.5);
    assert.deepEqual(encode(assemble(whole.shape, parts)), encode(whole));
  }
});

test("assemble names a gap, an overlap or a part that does not fit", () => {
  const whole = tensor(new Int8Array(24), { shape: [4, 6] });
  const join = (...specs) =>
    assemble(
      [4, 6],
      specs.map((spec) => ({ slice: spec, tensor: slice(whole, spec) })),
    );
  assert.throws(
    () => join("0,1:-", "3,1:-", "1,2:0,2"),
    failsWith("INVALID_SLICE", /gap at "1,2:2,4": 8 elements/),
  );
  assert.throws(() => join(), failsWith("INVALID_SLICE", /gap at "0,4:0,6"/));
  assert.throws(
    () => join("0,3:-", "2,2:-"),
    failsWith("INVALID_SLICE", /parts 0 .* and 1 .* overlap in "2,1:0,6"/),
  );
  assert.throws(
    () => assemble([2], [{ slice: "-", tensor: tensor([1]) }]),
    failsWith("SIZE_MISMATCH", /\[2\].*found \[1\]/),
  );
  const mixed = [
    { slice: "0,1", tensor: tensor([1]) },
    { slice: "1,1", tensor: tensor([1n]) },
  ];
  assert.throws(() => assemble([2], mixed), failsWith("DTYPE_MISMATCH", /float32, found int64/));
});
