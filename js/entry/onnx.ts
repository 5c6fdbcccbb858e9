export { decodeOnnxTensor, encodeOnnxTensor } from "../onnx/tensor.js";
