// What people call the formats.
import type { FileFormat } from "../files/formats/index.js";
import type { TensorFile } from "../files/types.js";

const TITLES: Record<FileFormat, string> = {
  tensor: "a TensorProto",
  "tensor-stream": "a stream of length-delimited TensorProtos",
  "tensor-info": "a TensorInfo",
  "tensor-slice": "a TensorSliceProto",
  tfrecord: "a TFRecord file",
  "tfrecord-tensor": "a TFRecord file of tensors",
  "tfrecord-example": "a TFRecord file of Examples",
  "tfrecord-sequence-example": "a TFRecord file of SequenceExamples",
  "tfrecord-example-list": "a TFRecord file of ExampleListWithContexts",
  "tfrecord-prediction-log": "a TFRecord file of TensorFlow Serving's PredictionLogs",
  events: "a TensorBoard log",
  example: "an Example",
  "sequence-example": "a SequenceExample",
  graph: "a GraphDef",
  "meta-graph": "a MetaGraphDef",
  "saved-model": "a SavedModel",
  "checkpoint-v1": "a TensorFlow checkpoint in the old V1 format",
  "checkpoint-v2": "a TensorFlow checkpoint",
  "predict-request": "a PredictRequest",
  "predict-response": "a PredictResponse",
  "model-metadata": "the metadata of a model, from TensorFlow Serving",
  npy: "a NumPy array",
  npz: "an archive of NumPy arrays",
  safetensors: "a safetensors file",
  tfjs: "a TensorFlow.js model",
  keras: "a Keras model",
  hdf5: "an HDF5 file",
  onnx: "an ONNX model",
  "onnx-tensor": "an ONNX tensor",
  tflite: "a TFLite model",
  folder: "a folder",
};

/** Such as "a SavedModel" or "a GraphDef in text format, compressed with gzip". */
export function formatTitle({ format, syntax, compression, config }: TensorFile): string {
  const title = format === "hdf5" && config ? "a Keras model in an HDF5 file" : TITLES[format];
  const form = { binary: "", text: " in text format", json: " as JSON" }[syntax];
  return title + form + (compression ? `, compressed with ${compression}` : "");
}
