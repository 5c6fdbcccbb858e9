import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { decodeDelimited, decodeSlice, tensor } from "tensorproto";
import * as messages from "tensorproto/messages";
import { concat, field, utf8, varintField } from "../support/bytes.js";

const { clearField, clone, create, DataType, fromBinary, isFieldSet, merge, toBinary } = messages;
const { messageEquals, messageFromJson, messageFromText, messageToJson, messageToText } = messages;
const { sizeDelimitedDecodeStream, sizeDelimitedEncode } = messages;
const { TensorInfoSchema, TensorProtoSchema, TensorSliceProto_ExtentSchema } = messages;

const shape = { dim: [{ size: 2n, name: "batch" }, { size: -1n }] };
const handle = {
  device: "/cpu:0",
  container: "c",
  name: "v",
  hashCode: 2n ** 64n - 1n,
  maybeTypeName: "Var",
  dtypesAndShapes: [{ dtype: DataType.DT_HALF, shape }],
};
const variant = { typeName: "t", metadata: utf8("m"), tensors: [{ dtype: DataType.DT_BOOL }] };

/** For each message: values for its fields, and TensorFlow's name and number of each. */
const MESSAGES = {
  TensorProto: [
    {
      dtype: DataType.DT_FLOAT,
      tensorShape: shape,
      versionNumber: 1,
      tensorContent: Uint8Array.of(0, 255),
      floatVal: [1.5, -0, Infinity],
      doubleVal: [0.1],
      intVal: [-1],
      stringVal: [utf8("é")],
      scomplexVal: [1, 2],
      int64Val: [-(2n ** 63n)],
      boolVal: [true],
      dcomplexVal: [3, 4],
      halfVal: [0x3c00],
      resourceHandleVal: [handle],
      variantVal: [variant],
      uint32Val: [2 ** 32 - 1],
      uint64Val: [2n ** 64n - 1n],
      float8Val: Uint8Array.of(7),
    },
    "dtype=1 tensor_shape=2 version_number=3 tensor_content=4 float_val=5 double_val=6 int_val=7 " +
      "string_val=8 scomplex_val=9 int64_val=10 bool_val=11 dcomplex_val=12 half_val=13 " +
      "resource_handle_val=14 variant_val=15 uint32_val=16 uint64_val=17 float8_val=18",
  ],
  TensorShapeProto: [{ ...shape, unknownRank: true }, "dim=2 unknown_rank=3"],
  TensorInfo: [
    { encoding: { case: "name", value: "x:0" }, dtype: DataType.DT_INT32_REF, tensorShape: shape },
    "name=1 coo_sparse=4 composite_tensor=5 dtype=2 tensor_shape=3",
  ],
  TensorSliceProto: [
    { extent: [{ start: 1n, hasLength: { case: "length", value: 2n } }, {}] },
    "extent=1",
  ],
  ResourceHandleProto: [
    handle,
    "device=1 container=2 name=3 hash_code=4 maybe_type_name=5 dtypes_and_shapes=6",
  ],
  VariantTensorDataProto: [variant, "type_name=1 metadata=2 tensors=3"],
};

for (const [name, [values, fields]] of Object.entries(MESSAGES)) {
  const schema = messages[`${name}Schema`];
  const full = () => clone(schema, create(schema, values));

  describe(name, () => {
    test("has TensorFlow's descriptor", () => {
      assert.equal(schema.typeName, `tensorflow.${name}`);
      assert.equal(schema.fields.map((one) => `${one.name}=${one.number}`).join(" "), fields);
    });

    test("starts with every field unset", () => {
      const message = create(schema);
      assert.ok(schema.fields.every((one) => !isFieldSet(message, one)));
      assert.equal(toBinary(schema, message).length, 0);
    });

    test("sets and clears each field", () => {
      const message = full();
      for (const one of schema.fields) {
        assert.equal(isFieldSet(message, one), !one.oneof || one.name === "name", one.name);
        clearField(message, one);
      }
      assert.ok(messageEquals(schema, message, create(schema)));
      assert.ok(messageEquals(schema, Object.assign(message, full()), full()));
    });

    test("clones deeply", () => {
      const message = full();
      const copy = clone(schema, message);
      assert.ok(messageEquals(schema, copy, message));
      const list = Object.values({ ...copy, ...copy.tensorShape }).findLast(Array.isArray);
      list.pop();
      assert.ok(!messageEquals(schema, copy, message));
      assert.deepEqual(message, full());
    });

    test("merges as concatenated bytes do", () => {
      const merged = full();
      merge(schema, merged, full());
      const bytes = toBinary(schema, full());
      assert.deepEqual(merged, fromBinary(schema, concat(bytes, bytes)));
      assert.notDeepEqual(merged, full());
    });

    test("streams with length prefixes", async () => {
      const sent = [full(), create(schema), full()];
      const bytes = concat(sent.map((message) => sizeDelimitedEncode(schema, message)));
      const received = [];
      const chunks = ReadableStream.from([bytes.subarray(0, 3), bytes.subarray(3)]);
      for await (const message of sizeDelimitedDecodeStream(schema, chunks)) received.push(message);
      assert.deepEqual(received, sent);
    });

    test("keeps unknown fields", () => {
      const bytes = concat(toBinary(schema, full()), field(99, utf8("new")), varintField(100, 7));
      assert.deepEqual(toBinary(schema, clone(schema, fromBinary(schema, bytes))), bytes);
    });

    test("round-trips JSON in both spellings, and text", () => {
      for (const useProtoFieldName of [false, true]) {
        const json = JSON.stringify(messageToJson(schema, full(), { useProtoFieldName }));
        assert.deepEqual(messageFromJson(schema, json), full());
      }
      assert.deepEqual(messageFromText(schema, messageToText(schema, full())), full());
    });
  });
}

test("an unknown enum value survives every form", () => {
  for (const schema of [TensorProtoSchema, TensorInfoSchema]) {
    const message = create(schema, { dtype: 77 });
    assert.equal(fromBinary(schema, toBinary(schema, message)).dtype, 77);
    assert.deepEqual(messageToJson(schema, message), { dtype: 77 });
    assert.equal(messageFromJson(schema, { dtype: 77 }).dtype, 77);
    assert.equal(messageFromText(schema, messageToText(schema, message)).dtype, 77);
  }
});

test("a oneof tells 0 from absent, and its last member wins", () => {
  const zero = create(TensorSliceProto_ExtentSchema, { hasLength: { case: "length", value: 0n } });
  assert.deepEqual(toBinary(TensorSliceProto_ExtentSchema, zero), varintField(2, 0));
  const info = fromBinary(TensorInfoSchema, concat(field(1, utf8("x")), field(4)));
  assert.equal(info.encoding.case, "cooSparse");
});

test("the codec reads what the schemas write", () => {
  const [values] = MESSAGES.TensorSliceProto;
  const { TensorSliceProtoSchema: schema } = messages;
  assert.deepEqual(decodeSlice(toBinary(schema, create(schema, values))), [
    { start: 1, length: 2 },
    { start: 0, length: null },
  ]);
  const tensors = [tensor([1, 2]), tensor("a")];
  const stream = tensors.map((one) =>
    sizeDelimitedEncode(TensorProtoSchema, messages.toMessage(one)),
  );
  assert.deepEqual([...decodeDelimited(concat(stream))], tensors);
});

test("what is not a schema is refused by name", () => {
  for (const call of [messageFromJson, messageToJson, messageFromText, messageToText]) {
    assert.throws(() => call(undefined, "{}"), { code: "INVALID_ARGUMENT", message: /schema/ });
  }
});
