// TF Serving's messages and TensorInfo, beside protobufjs with glue that checks nothing.
import * as tp from "tensorproto";
import * as serving from "tensorproto/serving";
import { frame } from "../examples/plain-records.js";
import { bytesOf, floats, shapeOf, toFloats } from "./inputs.js";
import { once, rowsFrom } from "./rows.js";

const SPEC = { model: "resnet", version: 3, signature: "serving_default" };
const MODEL_SPEC = {
  name: SPEC.model,
  version: { value: SPEC.version },
  signatureName: SPEC.signature,
};
const INFO = {
  dtype: "float32",
  shape: [null, 224, 224, 3],
  encoding: { kind: "dense", name: "serving_default_image:0" },
};
const SIGNATURE = { inputs: { image: INFO }, outputs: { scores: INFO } };

const batchOf = (size) => tp.tensor(floats(size), [1, size]);
const requestOf = (size) => ({ ...SPEC, inputs: { x: batchOf(size) } });
const responseOf = (size) => ({ ...SPEC, outputs: { scores: batchOf(size) } });
const toMessage = ({ data }) => ({
  dtype: 1,
  tensorShape: shapeOf(data.length),
  tensorContent: bytesOf(data),
});
/** grpc-js hands over a Buffer, which protobufjs reads faster. */
const received = (bytes) => globalThis.Buffer?.from(bytes) ?? bytes;

const fits = ({ dtype, shape }) =>
  dtype === INFO.dtype && INFO.shape.every((size, axis) => size === null || size === shape[axis]);

function predictRows(type) {
  const [Request, Response, Log] = ["PredictRequest", "PredictResponse", "PredictionLog"].map(type);
  const requestMessage = ({ inputs }) => ({
    modelSpec: MODEL_SPEC,
    inputs: { x: toMessage(inputs.x) },
  });
  return [
    [
      "`decodePredictResponse`",
      "protobufjs",
      (size) => received(serving.encodePredictResponse(responseOf(size), { storage: "fields" })),
      serving.decodePredictResponse,
      (bytes) => new Float32Array(Response.decode(bytes).outputs.scores.floatVal),
    ],
    [
      "`encodePredictRequest`",
      "protobufjs, with `tensor_content`",
      requestOf,
      serving.encodePredictRequest,
      (request) => Request.encode(requestMessage(request)).finish(),
    ],
    [
      "`decodePredictRequest`",
      "protobufjs, with `tensor_content`",
      (size) => received(serving.encodePredictRequest(requestOf(size))),
      serving.decodePredictRequest,
      (bytes) => toFloats(Request.decode(bytes).inputs.x.tensorContent),
    ],
    [
      "`encodePredictResponse`",
      "protobufjs, with `tensor_content`",
      responseOf,
      serving.encodePredictResponse,
      ({ outputs }) =>
        Response.encode({
          modelSpec: MODEL_SPEC,
          outputs: { scores: toMessage(outputs.scores) },
        }).finish(),
    ],
    [
      "`encodeWarmup`",
      "protobufjs and framing by hand",
      requestOf,
      (request) => serving.encodeWarmup([request]),
      (request) => frame(Log.encode({ predictLog: { request: requestMessage(request) } }).finish()),
    ],
  ];
}

function signatureRows(type, Info) {
  const [Question, Answer, Signatures] = [
    "GetModelMetadataRequest",
    "GetModelMetadataResponse",
    "SignatureDefMap",
  ].map(type);
  const picture = tp.tensor(floats(224 * 224 * 3), [1, 224, 224, 3]);
  const infoBytes = tp.encodeTensorInfo(INFO);
  const infoMessage = Info.decode(infoBytes);
  const metadata = { ...SPEC, signatures: { serving_default: SIGNATURE } };
  const answer = received(serving.encodeModelMetadata(metadata));
  const readAnswer = (bytes) =>
    Signatures.decode(Answer.decode(bytes).metadata.signature_def.value);
  const signatures = readAnswer(answer);
  const writeAnswer = () => {
    const packed = {
      typeUrl: "type.googleapis.com/tensorflow.serving.SignatureDefMap",
      value: Signatures.encode(signatures).finish(),
    };
    return Answer.encode({ modelSpec: MODEL_SPEC, metadata: { signature_def: packed } }).finish();
  };
  const question = received(serving.encodeModelMetadataRequest(SPEC));
  return [
    [
      "`decodeTensorInfo`",
      "protobufjs",
      once(infoBytes),
      tp.decodeTensorInfo,
      (bytes) => Info.decode(bytes),
    ],
    [
      "`encodeTensorInfo`",
      "protobufjs",
      once(INFO),
      tp.encodeTensorInfo,
      () => Info.encode(infoMessage).finish(),
    ],
    [
      "`checkTensor`",
      "a comparison of dtype and sizes",
      once(picture),
      (t) => tp.checkTensor(t, INFO),
      fits,
    ],
    [
      "`checkInputs`",
      "the same",
      once({ image: picture }),
      (inputs) => serving.checkInputs(inputs, SIGNATURE),
      (inputs) => Object.values(inputs).every(fits),
    ],
    ["`decodeModelMetadata`", "protobufjs", once(answer), serving.decodeModelMetadata, readAnswer],
    [
      "`encodeModelMetadata`",
      "protobufjs",
      once(metadata),
      serving.encodeModelMetadata,
      writeAnswer,
    ],
    [
      "`decodeModelMetadataRequest`",
      "protobufjs",
      once(question),
      serving.decodeModelMetadataRequest,
      (bytes) => Question.decode(bytes),
    ],
    [
      "`encodeModelMetadataRequest`",
      "protobufjs",
      once(SPEC),
      serving.encodeModelMetadataRequest,
      () => Question.encode({ modelSpec: MODEL_SPEC, metadataField: ["signature_def"] }).finish(),
    ],
  ];
}

export function servingRows(root) {
  const type = (name) => root.lookupType(`tensorflow.serving.${name}`);
  return rowsFrom([
    ...predictRows(type),
    ...signatureRows(type, root.lookupType("tensorflow.TensorInfo")),
  ]);
}
