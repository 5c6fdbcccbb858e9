// The registry. FORMATS, detection, the grouping of files and what can be written all derive from it.
import type { Format } from "../listing/format.js";
import { checkpoint } from "./checkpoint/index.js";
import { csv } from "./csv.js";
import { hdf5, keras } from "./keras/index.js";
import { npy } from "./npy.js";
import { npz } from "./npz.js";
import { onnxModel, onnxTensor } from "./onnx/index.js";
import { otherKinds } from "./other-kinds.js";
import { examples, graphs, servingMessages, tensor, tensorParts } from "./protobuf/index.js";
import { safetensors } from "./safetensors/index.js";
import { savedModel } from "./saved-model.js";
import { tfjs } from "./tfjs/index.js";
import { tflite } from "./tflite/index.js";
import { exampleLists, tensorStream, tfrecord } from "./tfrecord/index.js";

// Where two rows are equally sure of a file, the earlier one opens it.
const ROWS = [
  tensor,
  tensorStream,
  tensorParts,
  examples,
  tfrecord,
  exampleLists,
  graphs,
  savedModel,
  checkpoint,
  servingMessages,
  npy,
  npz,
  safetensors,
  tfjs,
  keras,
  hdf5,
  onnxModel,
  onnxTensor,
  tflite,
  csv,
  otherKinds,
] as const;

export const REGISTRY: readonly Format[] = ROWS;

/** What `file.format` can be. */
/** The name of a format that `open` reads. */
export type FileFormat = (typeof ROWS)[number]["names"][number] | "folder";

/** Every value of `file.format`, in no set order. The `format` option of `open` takes them too. */
export const FORMATS: readonly FileFormat[] = [...ROWS.flatMap(({ names }) => names), "folder"];
