import { join } from "node:path";
import { condaEnvironment } from "./cache.js";

/** A Python that has real TensorFlow. */
export function tensorflowPython() {
  const packages = ["python=3.12", "tensorflow-cpu=2.19.1"];
  return join(condaEnvironment("tensorflow-2.19.1", packages), "bin/python");
}
