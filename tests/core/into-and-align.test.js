import assert from "node:assert/strict";
import { test } from "node:test";
import { fromBinary } from "@bufbuild/protobuf";
import protobuf from "protobufjs";
import {
  decode,
  decodeDelimited,
  dtypeInfo,
  encode,
  encodeDelimited,
  encodedLength,
  tensor,
} from "tensorproto";
import { TensorProtoSchema } from "tensorproto/messages";
import { bytesOf, packed, tensorProto } from "../support/bytes.js";
import { failsWith } from "../support/errors.js";
import { NUMERIC_DTYPES, Random } from "../support/random.js";

const random = new Random(1);

test("into is filled from every dtype and storage, and nothing around it is touched", () => {
  for (const dtype of NUMERIC_DTYPES) {
    for (const shape of [[], [0], [3, 5], [40_001]]) {
      const source = random.tensor(dtype, shape);
      const { length } = source.data;
      for (const storage of ["content", "fields", "compact"]) {
        const Type = dtypeInfo(dtype).arrayType;
        const around = new Type(length + 2);
        bytesOf(around).fill(0xa5);
        const into = around.subarray(1, length + 1);
        const decoded = decode(encode(source, { storage }), { into, copy: false });
        assert.equal(decoded.data, into);
        assert.deepEqual(bytesOf(into), bytesOf(source.data), `${dtype} ${storage}`);
        assert.deepEqual([bytesOf(around)[0], bytesOf(around).at(-1)], [0xa5, 0xa5]);
      }
    }
  }
});

test("a fill, no values and a slice all overwrite what was there", () => {
  const into = new Int32Array(100_000).fill(9);
  assert.ok(decode(tensorProto(3, [100_000]), { into }).data.every((value) => value === 0));
  assert.equal(decode(tensorProto(3, [100_000], packed(7, [4])), { into }).data.at(-1), 4);
  const row = decode(tensorProto(3, [2, 2], packed(7, [1, 2, 3, 5])), { into, slice: "[1]" });
  assert.deepEqual(row, { dtype: "int32", shape: [2], data: Int32Array.of(3, 5) });
  assert.equal(row.data.buffer, into.buffer);
  assert.equal(into[2], 4);
});

test("an array that does not fit is refused and left as it was", () => {
  const bytes = encode(tensor([1, 2, 3]));
  const short = Float32Array.of(7, 7);
  assert.throws(
    () => decode(bytes, { into: short }),
    failsWith("SIZE_MISMATCH", /float32 \[3\].*2 values/),
  );
  assert.deepEqual(short, Float32Array.of(7, 7));
  const pairs = encode(tensor([1, 2], { dtype: "complex64" }));
  assert.throws(() => decode(pairs, { into: new Float32Array(3) }), failsWith("SIZE_MISMATCH"));
  assert.throws(
    () => decode(bytes, { into: new Int32Array(3) }),
    failsWith("DTYPE_MISMATCH", /float32/),
  );
  assert.throws(
    () => decode(encode(tensor("a")), { into: new Uint8Array(9) }),
    failsWith("DTYPE_MISMATCH"),
  );
  for (const into of [[0, 0, 0], new ArrayBuffer(12), null, new Float32Array(bytes.buffer, 0, 3)]) {
    assert.throws(() => decode(bytes, { into }), failsWith("INVALID_ARGUMENT", /into/));
  }
});

test("an aligned message is always viewed, and says the same", () => {
  const paddings = new Set();
  for (const dtype of NUMERIC_DTYPES.filter((name) => ![2, 4].includes(dtypeInfo(name).bits))) {
    for (const shape of [
      [],
      [1],
      [100],
      [1, 100],
      [200],
      [20_000],
      [9000],
      [2, 1, 3],
      [1, 1, 1, 130],
    ]) {
      const source = random.tensor(dtype, shape);
      const bytes = encode(source, { align: true });
      assert.equal(encodedLength(source, { align: true }), bytes.length);
      const decoded = decode(bytes, { copy: false, strict: true });
      assert.equal(decoded.data.buffer, bytes.buffer);
      assert.deepEqual(encode(decoded), encode(source));
      paddings.add(bytes.length - encodedLength(source));
    }
  }
  assert.ok(paddings.size > 5 && Math.max(...paddings) <= 9, String([...paddings]));
});

test("protobufjs and Protobuf-ES read an aligned message of every padding", () => {
  const { root } = protobuf.parse(
    "syntax = 'proto3'; message T { int32 version_number = 3; bytes tensor_content = 4; }",
  );
  for (const shape of [[], [1], [100], [1, 100], [200], [9000], [2, 1, 3], [1, 1, 100]]) {
    const source = random.tensor("float32", shape);
    const bytes = encode(source, { align: true });
    for (const message of [
      root.lookupType("T").decode(bytes),
      fromBinary(TensorProtoSchema, bytes),
    ]) {
      assert.deepEqual(
        [message.versionNumber, bytesOf(message.tensorContent)],
        [0, bytesOf(source.data)],
      );
    }
  }
});

test("each tensor of an aligned stream is viewed", () => {
  const tensors = Array.from({ length: 200 }, (_, i) =>
    random.tensor(i % 2 ? "float64" : "uint8", [i + 1]),
  );
  const stream = encodeDelimited(tensors, { align: true });
  const decoded = [...decodeDelimited(stream, { copy: false })];
  assert.ok(decoded.every(({ data }) => data.buffer === stream.buffer));
  assert.deepEqual(encodeDelimited(decoded), encodeDelimited(tensors));
});

test("align pads fixed-width fields, leaves strings alone, and refuses varints", () => {
  const floats = encode(tensor([1, 2, 3]), { align: true, storage: "fields" });
  assert.equal(decode(floats, { copy: false }).data.buffer, floats.buffer);
  assert.deepEqual(encode(tensor(["a"]), { align: true }), encode(tensor(["a"])));
  for (const options of [
    { storage: "fields", align: true },
    { storage: "compact", align: true },
    { align: 1 },
  ]) {
    assert.throws(() => encode(tensor([1n]), options), failsWith("INVALID_ARGUMENT", /align/));
  }
});
