import assert from "node:assert/strict";
import { test } from "node:test";
import { decode, decodeTensorInfo } from "tensorproto";
import * as messages from "tensorproto/messages";
import { fromBase64 } from "../support/bytes.js";
import { assertMatches, readCorpus, UNSAFE_SIZE } from "../support/corpus.js";

const { fromBinary, fromJson, fromMessage, fromText, toBinary, toJson, toMessage, toText } =
  messages;
const { messageFromJson, messageFromText, messageToJson, messageToText } = messages;
const { TensorInfoSchema, TensorProtoSchema } = messages;

const cases = readCorpus("tensors").filter(({ name, expect }) => expect && name !== UNSAFE_SIZE);
/** Values that protobuf itself drops or narrows, so that they never reach the JSON. */
const BINARY_ONLY_LOSS = /wrong-wire-type$|(int32|bool)\/out-of-range$/;
const warningCodes = (tensor) => tensor.warnings?.map(({ code }) => code);

for (const { name, proto, expect, text, json } of cases) {
  test(name, () => {
    const tensor = decode(fromBase64(proto));
    assertMatches(fromMessage(toMessage(tensor)), expect);
    assertMatches(fromText(toText(tensor)), expect);
    assertMatches(fromJson(JSON.stringify(toJson(tensor))), expect);

    if (text !== undefined) assertMatches(fromText(text), expect);
    if (json === undefined) return;
    assertMatches(fromJson(json), expect);
    const message = messageFromJson(TensorProtoSchema, json);
    const snakeCase = messageToJson(TensorProtoSchema, message, { useProtoFieldName: true });
    assertMatches(fromJson(JSON.stringify(snakeCase)), expect);
    assertMatches(fromText(messageToText(TensorProtoSchema, message)), expect);
    if (!BINARY_ONLY_LOSS.test(name)) {
      assert.deepEqual(warningCodes(fromJson(json)), warningCodes(tensor));
    }
  });
}

for (const { name, proto, expect, text, serialized } of readCorpus("tensor_info")) {
  test(`TensorInfo ${name}`, () => {
    const parse = (bytes) => fromBinary(TensorInfoSchema, bytes, { readUnknownFields: false });
    if (!expect) return assert.throws(() => parse(fromBase64(proto)));
    const message = parse(fromBase64(serialized));
    assert.deepEqual(messageToJson(TensorInfoSchema, parse(fromBase64(proto))), expect);
    assert.deepEqual(messageFromJson(TensorInfoSchema, expect), message);
    assert.deepEqual(messageFromJson(TensorInfoSchema, JSON.stringify(expect)), message);
    assert.deepEqual(messageFromText(TensorInfoSchema, text), message);
    assert.deepEqual(
      decodeTensorInfo(toBinary(TensorInfoSchema, message)),
      decodeTensorInfo(fromBase64(proto)),
    );
  });
}
