// Messages and JSON, beside protobufjs and the engine's own JSON, with glue that checks nothing.
import { fromJsonString, toJson } from "@bufbuild/protobuf";
import { fromText, toText } from "@bufbuild/protobuf/txtpb";
import protobuf from "protobufjs";
import * as tp from "tensorproto";
import * as messages from "tensorproto/messages";
import * as onnx from "tensorproto/onnx";
import * as serving from "tensorproto/serving";
import { bytesOf, doubles, floats, shapeOf, toFloats, vectorOf, words } from "./inputs.js";
import { rowsFrom } from "./rows.js";

const encoder = new TextEncoder();
const toUtf8 = globalThis.Buffer ? (text) => Buffer.from(text) : (text) => encoder.encode(text);
const tensOf = (size) => Array.from({ length: size / 10 }, () => tp.tensor(floats(10), [1, 10]));

function jsonRows() {
  return [
    [
      "`fromMessage` of `float_val`",
      "`new Float32Array`",
      (size) => {
        const message = {
          dtype: 1,
          tensorShape: shapeOf(size),
          floatVal: Array.from(floats(size)),
        };
        return {
          ours: () => messages.fromMessage(message),
          plain: () => new Float32Array(message.floatVal),
        };
      },
    ],
    [
      "`fromJson` of `float_val`",
      "`JSON.parse` and a typed array",
      (size) => {
        const text = JSON.stringify({
          dtype: "DT_FLOAT",
          tensorShape: shapeOf(size),
          floatVal: Array.from(floats(size)),
        });
        return {
          ours: () => messages.fromJson(text),
          plain: () => new Float32Array(JSON.parse(text).floatVal),
        };
      },
    ],
    [
      "`fromJson` of `tensor_content`",
      "`JSON.parse` and `atob`",
      (size) => {
        const text = JSON.stringify(messages.toJson(tp.tensor(floats(size))));
        const plain = () => {
          const latin1 = atob(JSON.parse(text).tensorContent);
          const content = new Uint8Array(latin1.length);
          for (let i = 0; i < content.length; i++) content[i] = latin1.charCodeAt(i);
          return new Float32Array(content.buffer);
        };
        return { ours: () => messages.fromJson(text), plain };
      },
    ],
    [
      "`toJson`, stringified",
      "`JSON.stringify` of a list",
      (size) => {
        const source = tp.tensor(floats(size));
        return {
          ours: () => JSON.stringify(messages.toJson(source)),
          plain: () => JSON.stringify({ floatVal: Array.from(source.data) }),
        };
      },
    ],
    [
      "`toMessage`",
      "an object with a copy of the bytes",
      (size) => {
        const source = tp.tensor(floats(size), [1, size]);
        const plain = () => ({
          dtype: 1,
          tensorShape: shapeOf(size),
          tensorContent: new Uint8Array(source.data.slice().buffer),
        });
        return { ours: () => messages.toMessage(source), plain };
      },
    ],
    [
      "`decodeRestResponse`, 17 digits, no signature",
      "`JSON.parse` and a typed array",
      (size) => {
        const text = `{"outputs": [${doubles(size).join(", ")}]}`;
        return {
          ours: () => serving.decodeRestResponse(text),
          plain: () => new Float64Array(JSON.parse(text).outputs),
        };
      },
    ],
    [
      "`encodeRestRequest`",
      "`JSON.stringify` of a list",
      (size) => {
        const inputs = tp.tensor(floats(size));
        return {
          ours: () => serving.encodeRestRequest({ inputs }),
          plain: () => JSON.stringify({ inputs: Array.from(inputs.data) }),
        };
      },
    ],
  ];
}

function protobufRows(root) {
  const [Tensor, Onnx] = ["tensorflow", "onnx"].map((name) =>
    root.lookupType(`${name}.TensorProto`),
  );
  return [
    [
      "`encode(tensor(strings))`",
      "protobufjs",
      (size) => {
        const texts = words(size);
        const plain = () =>
          Tensor.encode({
            dtype: 7,
            tensorShape: { dim: [{ size }] },
            stringVal: texts.map(toUtf8),
          }).finish();
        return { ours: () => tp.encode(tp.tensor(texts)), plain };
      },
    ],
    [
      "`decodeDelimited`, 10 floats each",
      "protobufjs",
      (size) => {
        const stream = tp.encodeDelimited(tensOf(size));
        const plain = () => {
          const [reader, all] = [protobuf.Reader.create(stream), []];
          while (reader.pos < reader.len)
            all.push(toFloats(Tensor.decodeDelimited(reader).tensorContent));
          return all;
        };
        return { ours: () => [...tp.decodeDelimited(stream)], plain };
      },
    ],
    [
      "`encodeDelimited`, 10 floats each",
      "protobufjs",
      (size) => {
        const tensors = tensOf(size);
        const plain = () => {
          const writer = protobuf.Writer.create();
          for (const { data } of tensors) {
            const message = { dtype: 1, tensorShape: shapeOf(10), tensorContent: bytesOf(data) };
            Tensor.encode(message, writer.fork()).ldelim();
          }
          return writer.finish();
        };
        return { ours: () => tp.encodeDelimited(tensors), plain };
      },
    ],
    [
      "`decodeOnnxTensor`",
      "protobufjs",
      (size) => {
        const message = onnx.encodeOnnxTensor(tp.tensor(floats(size)));
        return {
          ours: () => onnx.decodeOnnxTensor(message),
          plain: () => toFloats(Onnx.decode(message).rawData),
        };
      },
    ],
    [
      "`encodeOnnxTensor`",
      "protobufjs",
      (size) => {
        const x = tp.tensor(floats(size));
        return {
          ours: () => onnx.encodeOnnxTensor(x),
          plain: () =>
            Onnx.encode({ dims: [size], dataType: 1, rawData: bytesOf(x.data) }).finish(),
        };
      },
    ],
  ];
}

/** Protobuf-ES takes seconds over the text of a million values, so the largest size is left out. */
function textRows() {
  const { TensorProtoSchema: schema } = messages;
  const upTo = (inputOf) => (size) => (size < 1e6 ? inputOf(size) : undefined);
  const messageOf = (size) => messages.toMessage(vectorOf(size), { storage: "fields" });
  const textOf = (size) => toText(schema, messageOf(size));
  const jsonOf = (size) => JSON.stringify(toJson(schema, messageOf(size)));
  const printTheirs = (t) => toText(schema, messages.fromBinary(schema, tp.encode(t)));
  return rowsFrom([
    [
      "`fromText` of `float_val`",
      "Protobuf-ES",
      upTo(textOf),
      messages.fromText,
      (text) => new Float32Array(fromText(schema, text).floatVal),
    ],
    ["`toText`", "Protobuf-ES", upTo(vectorOf), messages.toText, printTheirs],
    [
      "`messageFromText`",
      "Protobuf-ES",
      upTo(textOf),
      (text) => messages.messageFromText(schema, text),
      (text) => fromText(schema, text),
    ],
    [
      "`messageToText`",
      "Protobuf-ES",
      upTo(messageOf),
      (message) => messages.messageToText(schema, message),
      (message) => toText(schema, message),
    ],
    [
      "`messageFromJson`",
      "Protobuf-ES",
      upTo(jsonOf),
      (text) => messages.messageFromJson(schema, text),
      (text) => fromJsonString(schema, text),
    ],
    [
      "`messageToJson`",
      "Protobuf-ES",
      upTo(messageOf),
      (message) => messages.messageToJson(schema, message),
      (message) => toJson(schema, message),
    ],
  ]);
}

export const messageRows = (root) => [...jsonRows(), ...textRows(), ...protobufRows(root)];
