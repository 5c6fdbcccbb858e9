// Messages and JSON, beside protobufjs and the engine's own JSON, with glue that checks nothing.
import protobuf from "protobufjs";
import * as tp from "tensorproto";
import * as messages from "tensorproto/messages";
import * as onnx from "tensorproto/onnx";
import * as serving from "tensorproto/serving";
import { doubles, floats, words } from "./inputs.js";

const SPEC = { model: "resnet", version: 3, signature: "serving_default" };
const INFO = {
  dtype: "float32",
  shape: [null, 224, 224, 3],
  encoding: { kind: "dense", name: "serving_default_image:0" },
};
const encoder = new TextEncoder();
const toUtf8 = globalThis.Buffer ? (text) => Buffer.from(text) : (text) => encoder.encode(text);
const shapeOf = (size) => ({ dim: [{ size: 1 }, { size }] });
const bytesOf = (data) => new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
const toFloats = (content) => new Float32Array(new Uint8Array(content).buffer);
const tensOf = (size) => Array.from({ length: size / 10 }, () => tp.tensor(floats(10), [1, 10]));

/** A message of one size is timed in the first column alone. */
const once = (tasks) => (size) => (size === 10 ? tasks : undefined);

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
  const type = (name) => root.lookupType(`tensorflow.${name}`);
  const [Tensor, Info, Slice] = ["TensorProto", "TensorInfo", "TensorSliceProto"].map(type);
  const [Request, Response] = ["serving.PredictRequest", "serving.PredictResponse"].map(type);
  const Onnx = root.lookupType("onnx.TensorProto");
  const batch = tp.tensor(floats(224 * 224 * 3), [1, 224, 224, 3]);
  const modelSpec = {
    name: SPEC.model,
    version: { value: SPEC.version },
    signatureName: SPEC.signature,
  };
  const infoBytes = tp.encodeTensorInfo(INFO);
  const infoMessage = Info.decode(infoBytes);
  const sliceBytes = tp.encodeSlice("2,10:-");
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
      "`decodePredictResponse`",
      "protobufjs",
      (size) => {
        const outputs = { scores: tp.tensor(floats(size), [1, size]) };
        const response = serving.encodePredictResponse({ ...SPEC, outputs }, { storage: "fields" });
        const given = globalThis.Buffer?.from(response) ?? response;
        return {
          ours: () => serving.decodePredictResponse(given),
          plain: () => new Float32Array(Response.decode(given).outputs.scores.floatVal),
        };
      },
    ],
    [
      "`encodePredictRequest`",
      "protobufjs, with `tensor_content`",
      (size) => {
        const x = tp.tensor(floats(size), [1, size]);
        const plain = () => {
          const tensorContent = bytesOf(x.data);
          return Request.encode({
            modelSpec,
            inputs: { x: { dtype: 1, tensorShape: shapeOf(size), tensorContent } },
          }).finish();
        };
        const request = { ...SPEC, inputs: { x } };
        return { ours: () => serving.encodePredictRequest(request), plain };
      },
    ],
    [
      "`decodePredictRequest`",
      "protobufjs, with `tensor_content`",
      (size) => {
        const inputs = { x: tp.tensor(floats(size), [1, size]) };
        const request = serving.encodePredictRequest({ ...SPEC, inputs });
        return {
          ours: () => serving.decodePredictRequest(request),
          plain: () => toFloats(Request.decode(request).inputs.x.tensorContent),
        };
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
    [
      "`checkTensor`",
      "a comparison of dtype and sizes",
      once({
        ours: () => tp.checkTensor(batch, INFO),
        plain: () =>
          batch.dtype === INFO.dtype &&
          INFO.shape.every((size, axis) => size === null || size === batch.shape[axis]),
      }),
    ],
    [
      "`parseSlice`",
      "`split`",
      once({
        ours: () => tp.parseSlice("2,10:-"),
        plain: () => "2,10:-".split(":").map((extent) => extent.split(",").map(Number)),
      }),
    ],
    [
      "`decodeTensorInfo`",
      "protobufjs",
      once({ ours: () => tp.decodeTensorInfo(infoBytes), plain: () => Info.decode(infoBytes) }),
    ],
    [
      "`encodeTensorInfo`",
      "protobufjs",
      once({
        ours: () => tp.encodeTensorInfo(INFO),
        plain: () => Info.encode(infoMessage).finish(),
      }),
    ],
    [
      "`decodeSlice`",
      "protobufjs",
      once({ ours: () => tp.decodeSlice(sliceBytes), plain: () => Slice.decode(sliceBytes) }),
    ],
  ];
}

/** `schema` is what protobufjs makes of proto/, as JSON. */
export const messageRows = (schema) => [
  ...jsonRows(),
  ...protobufRows(protobuf.Root.fromJSON(schema)),
];
