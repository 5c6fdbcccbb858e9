// `npm run test:tensorflow`: checks both directions against real TensorFlow.
import { prepare } from "./prepare.js";
import { runSuites } from "./suites.js";
import { tensorflowPython } from "./tensorflow.js";

prepare();
runSuites(["tests/tensorflow"], { TENSORFLOW_PYTHON: tensorflowPython() });
