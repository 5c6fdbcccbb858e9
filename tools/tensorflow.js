import { join } from "node:path";
import { condaEnvironment } from "./cache.js";

/** A Python that has real TensorFlow, and the other libraries whose files we read and write. */
export function tensorflowPython() {
  const others = ["tensorboard", "tensorboardx", "onnx", "safetensors", "pillow"];
  const packages = ["python=3.12", "tensorflow-cpu=2.19.1", ...others];
  return join(condaEnvironment("tensorflow-2.19.1-oracles", packages), "bin/python");
}

/** A Python that has Keras 2.15, the last release before Keras 3, and TensorFlow Datasets. */
export function keras2Python() {
  const datasets = ["tensorflow-datasets", "tensorflow-metadata>=1.12", "setuptools<80"];
  const packages = ["python=3.10", "tensorflow-cpu<2.16", ...datasets];
  return join(condaEnvironment("tensorflow-2.15", packages), "bin/python");
}
