// Lists and base64 take a short cut, which must give what the binary form gives.
import assert from "node:assert/strict";
import { test } from "node:test";
import { decode, encode, tensor } from "tensorproto";
import {
  fromJson,
  fromMessage,
  TensorProtoSchema,
  toBinary,
  toJson,
  toMessage,
} from "tensorproto/messages";
import { decodeRestResponse } from "tensorproto/serving";
import { failsWith } from "../support/errors.js";
import { NUMERIC_DTYPES, Random } from "../support/random.js";

const random = new Random(11);
const jsonOf = (size, fields, dtype = "DT_FLOAT") =>
  `{"dtype": "${dtype}", "tensorShape": {"dim": [{"size": ${size}}]}, ${fields}}`;
const ones = (count) => Array(count).fill("1.0").join(", ");

test("every dtype reads as its bytes do, from a message and from JSON", () => {
  for (const dtype of NUMERIC_DTYPES) {
    for (const storage of ["fields", "content"]) {
      const message = toMessage(random.tensor(dtype, [3, 1001]), { storage });
      const expected = decode(toBinary(TensorProtoSchema, message));
      const json = toJson(expected, { storage });
      const values = ({ dtype, shape, data }) => [dtype, shape, [...data]];
      for (const read of [fromMessage(message), fromJson(json), fromJson(JSON.stringify(json))])
        assert.deepEqual(values(read), values(expected), `${dtype} as ${storage}`);
    }
  }
});

test("a fill, too many values, a second field and the options keep their rules", () => {
  const list = `"floatVal": [${ones(49)}, 2]`;
  assert.equal(fromJson(jsonOf(60, list)).data[59], 2);
  assert.equal(fromJson(jsonOf(40, list)).warnings[0].code, "TOO_MANY_VALUES");
  assert.equal(fromJson(jsonOf(50, `${list}, "intVal": [1]`)).warnings[0].code, "IGNORED_FIELD");
  assert.equal(fromJson(jsonOf(50, list, "DT_DOUBLE")).warnings[0].code, "IGNORED_FIELD");
  assert.deepEqual(fromJson(jsonOf(50, list), { slice: "[-1]" }), tensor(2));
  assert.throws(() => fromJson(jsonOf(50, list), { maxBytes: 199 }), failsWith("LIMIT_EXCEEDED"));
  assert.throws(() => fromJson(jsonOf(50, list), { dtype: "int32" }), failsWith("DTYPE_MISMATCH"));
  assert.throws(() => fromJson(jsonOf(50, `${list}, "floatVal": [1]`)), failsWith("MALFORMED"));
});

test("whatever else an object has beside its list keeps its meaning", () => {
  const shapeOf = (size, rest) => ({ dim: [{ size, ...rest }] });
  const message = { dtype: 1, tensorShape: shapeOf(2), floatVal: [1, 2] };
  const alike = [
    { dtype: "DT_FLOAT", tensorShape: shapeOf("2", { name: "" }), intVal: [], versionNumber: 0 },
    { tensorShape: shapeOf({ low: 2, high: 0 }), tensorContent: Buffer.alloc(0) },
    { tensorShape: undefined, tensor_shape: shapeOf(2n, { name: "width" }) },
  ];
  for (const rest of alike) assert.deepEqual(fromMessage({ ...message, ...rest }), tensor([1, 2]));

  const tensorContent = new Uint8Array(Float32Array.of(3, 4).buffer);
  assert.deepEqual(fromMessage({ ...message, tensorContent }).data, Float32Array.of(3, 4));
  const faults = [
    { floatVals: [] },
    { float_val: [] },
    { intVal: 0 },
    { dtype: 1.5 },
    { dtype: "FLOAT" },
    { tensor_shape: shapeOf(2) },
    { tensorShape: { dims: [{ size: 2 }] } },
    { tensorShape: shapeOf(2, { sizes: 1 }) },
    { tensorShape: shapeOf("2x") },
    { tensorShape: { dim: [{ size: 2 }, { size: true }] } },
  ];
  for (const rest of faults) {
    const what = JSON.stringify(rest);
    assert.throws(() => fromMessage({ ...message, ...rest }), { name: "TensorProtoError" }, what);
  }
});

test("what is no number of JSON is refused in a long list too", () => {
  for (const last of ["NaN", "01", "1e39", "true", "null", '"1,2"', '" 1"', "1 2", "[1]", "1,"]) {
    const text = jsonOf(50, `"floatVal": [${ones(49)}, ${last}]`);
    assert.throws(() => fromJson(text), { name: "TensorProtoError" }, last);
  }
  const message = { dtype: 1, tensorShape: { dim: [{ size: 2 }] } };
  for (const last of [true, null, "x", 1e39])
    assert.throws(() => fromMessage({ ...message, floatVal: [1, last] }), {
      name: "TensorProtoError",
    });
  const large = jsonOf(50, `"int64Val": [${"1, ".repeat(49)}9007199254740993]`, "DT_INT64");
  assert.equal(fromJson(large).data[49], 9007199254740993n);
});

test("the elements of a tensor inside a variant stay with that tensor", () => {
  const tensors = [tensor(new Float32Array(100).fill(3))];
  const variant = {
    dtype: "variant",
    shape: [],
    data: [{ typeName: "t", metadata: new Uint8Array(), tensors }],
  };
  const text = JSON.stringify(toJson(variant, { storage: "fields" }));
  assert.deepEqual(encode(fromJson(text)), encode(variant));
});

test("decimals of any length round as the engine rounds them", () => {
  const texts = Array.from({ length: 20_000 }, () => {
    const digits =
      String(random.bits(1 + random.below(64))) + (random.below(8) ? "" : random.bits(64));
    return `${random.pick(["", "-"])}${digits[0]}.${digits.slice(1)}0e${random.below(630) - 325}`;
  });
  const { output } = decodeRestResponse(`{"outputs": [${texts.join(", ")}]}`).outputs;
  assert.deepEqual(output.data, Float64Array.from(texts, Number));
});
