import { join } from "node:path";
import { condaEnvironment } from "./cache.js";

/** A Python that has real TensorFlow, and the other libraries whose files we read and write. */
export function tensorflowPython() {
  const others = ["tensorboard", "tensorboardx", "onnx", "safetensors", "pillow"];
  const packages = ["python=3.12", "tensorflow-cpu=2.19.1", ...others];
  return join(condaEnvironment("tensorflow-2.19.1-oracles", packages), "bin/python");
}
