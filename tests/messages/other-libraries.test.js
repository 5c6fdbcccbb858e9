import assert from "node:assert/strict";
import { test } from "node:test";
import { encode, tensor } from "tensorproto";
import { create, fromMessage, TensorInfoSchema, TensorProtoSchema } from "tensorproto/messages";
import { field, fromBase64, utf8 } from "../support/bytes.js";
import { assertMatches, readCorpus } from "../support/corpus.js";
import { failsWith } from "../support/errors.js";
import { loadProtobufjs, loadService } from "../support/proto-loader.js";

// Those with a JSON form have no NaN payload, which a JavaScript number need not keep.
const cases = readCorpus("tensors").filter(
  ({ name, json }) => json && /^(written|fill|variant|resource)\//.test(name),
);

const CONVERSIONS = [
  {},
  { longs: String, enums: String, bytes: String, defaults: true, oneofs: true },
  { longs: BigInt, bytes: Array, arrays: true, json: true },
];

for (const keepCase of [false, true]) {
  test(`protobufjs messages, keepCase ${keepCase}`, () => {
    const TensorProto = loadProtobufjs({ keepCase });
    assert.ok(cases.length > 300);
    for (const { proto, expect } of cases) {
      const message = TensorProto.decode(Buffer.from(proto, "base64"));
      assertMatches(fromMessage(message), expect);
      assertMatches(fromMessage(TensorProto.decode(fromBase64(proto))), expect);
      assertMatches(fromMessage(message.toJSON()), expect);
      for (const options of CONVERSIONS) {
        assertMatches(fromMessage(TensorProto.toObject(message, options)), expect);
      }
    }
  });

  for (const [index, options] of CONVERSIONS.entries()) {
    test(`proto-loader objects, keepCase ${keepCase}, options ${index}`, () => {
      const { Predict } = loadService({ keepCase, ...options });
      for (const { proto, expect } of cases) {
        const response = field(1, field(1, utf8("y")), field(2, fromBase64(proto)));
        assertMatches(
          fromMessage(Predict.responseDeserialize(Buffer.from(response)).outputs.y),
          expect,
        );
      }
    });
  }
}

test("longs: Number is taken only while it is exact", () => {
  const TensorProto = loadProtobufjs();
  const viaNumbers = (values) => {
    const bytes = encode(tensor(BigInt64Array.from(values)), { storage: "fields" });
    return fromMessage(TensorProto.toObject(TensorProto.decode(bytes), { longs: Number }));
  };
  assert.deepEqual([...viaNumbers([1n - 2n ** 53n, 5n]).data], [1n - 2n ** 53n, 5n]);
  assert.throws(
    () => viaNumbers([2n ** 53n + 1n]),
    failsWith("INVALID_VALUE", /rounded.*int64_val/),
  );
});

test("objects written by hand, or passed through JSON", () => {
  const shape = { dim: [{ size: 2 }] };
  const floats = fromMessage({ dtype: 1, tensor_shape: shape, floatVal: Float32Array.of(NaN, -0) });
  assert.deepEqual([...floats.data], [NaN, -0]);
  const content = JSON.parse(JSON.stringify(Buffer.of(1, 255)));
  const bytes = fromMessage({ dtype: "DT_UINT8", tensorShape: shape, tensorContent: content });
  assert.deepEqual([...bytes.data], [1, 255]);
  const long = { low: -1, high: -1 };
  assert.equal(fromMessage({ dtype: "DT_UINT64", uint64Val: [long] }).data[0], 2n ** 64n - 1n);
  assert.equal(fromMessage({ dtype: "DT_INT64", int64Val: [long] }).data[0], -1n);
});

test("decode's options and warnings apply", () => {
  const message = { dtype: "DT_INT8", tensorShape: { dim: [{ size: 3 }] }, intVal: [1, 300] };
  assert.deepEqual([...fromMessage(message, { slice: "1,2" }).data], [44, 44]);
  assert.equal(fromMessage(message).warnings[0].code, "OUT_OF_RANGE");
  assert.throws(() => fromMessage(message, { strict: true }), failsWith("DATA_LOSS", /[^)]$/));
  assert.throws(() => fromMessage(message, { dtype: "bool" }), failsWith("DTYPE_MISMATCH"));
  assert.throws(() => fromMessage(message, { maxBytes: 2 }), failsWith("LIMIT_EXCEEDED"));
});

const cycle = { dtype: "DT_VARIANT" };
cycle.variantVal = [{ tensors: [cycle] }];

for (const [what, message, code, pattern] of [
  ["an unknown key", { dtype: 1, floatValList: [1] }, "MALFORMED", /"floatValList" is unknown/],
  ["both spellings", { dtype: 1, floatVal: [1], float_val: [2] }, "MALFORMED", /multiple times/],
  ["an unknown name", { dtype: "float32" }, "MALFORMED", /DataType.*float32/],
  ["a fraction", { dtype: 3, intVal: [1.5] }, "MALFORMED", /int_val.*1\.5/],
  ["an overflow", { dtype: 3, intVal: [2 ** 31] }, "MALFORMED", /out of range/],
  ["a blank integer", { dtype: 9, int64Val: [" "] }, "INVALID_VALUE", /an integer/],
  [
    "a negative Long",
    { dtype: 23, uint64Val: [{ low: -1, high: -1, unsigned: false }] },
    "MALFORMED",
    /uint64_val/,
  ],
  ["a hole", { dtype: 1, floatVal: new Array(1) }, "MALFORMED", /float_val/],
  ["a lone value", { dtype: 1, floatVal: 1 }, "MALFORMED", /expected Array/],
  ["plain text", { dtype: 7, stringVal: ["two words"] }, "INVALID_VALUE", /base64/],
  ["a large byte", { dtype: 4, tensorContent: [256] }, "INVALID_VALUE", /0 to 255/],
  ["a cycle", cycle, "LIMIT_EXCEEDED", /nesting/],
  ["bytes", Uint8Array.of(8, 1), "INVALID_ARGUMENT", /decode/],
  ["null", null, "INVALID_ARGUMENT", /null/],
  ["another message", create(TensorInfoSchema), "WRONG_FORMAT", /TensorInfo/],
  [
    "a bad field",
    create(TensorProtoSchema, { dtype: 3, intVal: [0.5] }),
    "MALFORMED",
    /int_val|int32/,
  ],
]) {
  test(`refuses ${what}`, () =>
    assert.throws(() => fromMessage(message), failsWith(code, pattern)));
}
