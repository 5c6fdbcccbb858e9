import { readFileSync } from "node:fs";
import { fixture } from "../../support/corpus.js";

export default ["model.onnx", "external/model.onnx", "tensor.pb"].map((path) =>
  readFileSync(fixture(`models/${path}`)),
);
