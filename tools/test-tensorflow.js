// `npm run test:tensorflow`: checks both directions against real TensorFlow.
import { join } from "node:path";
import { condaEnvironment } from "./cache.js";
import { prepare } from "./prepare.js";
import { runSuites } from "./suites.js";

prepare();
const tensorflow = condaEnvironment("tensorflow-2.19.1", ["python=3.12", "tensorflow-cpu=2.19.1"]);
runSuites(["tests/tensorflow"], { TENSORFLOW_PYTHON: join(tensorflow, "bin/python") });
