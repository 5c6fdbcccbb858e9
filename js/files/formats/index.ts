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

// A new row goes at the end, before otherKinds, so that the names keep their places in FORMATS.
const ROWS = [
  tensor,
  tensorStream,
  tensorParts,
  tfrecord,
  examples,
  graphs,
  savedModel,
  checkpoint,
  servingMessages,
  npy,
  csv,
  exampleLists,
  npz,
  safetensors,
  tfjs,
  keras,
  hdf5,
  onnxModel,
  onnxTensor,
  tflite,
  otherKinds,
] as const;

export const REGISTRY: readonly Format[] = ROWS;

type NamesOf<Rows> = Rows extends readonly [Format<infer Names>, ...infer Rest]
  ? [...Names, ...NamesOf<Rest>]
  : [];

function namesOf<Rows extends readonly Format[]>(rows: Rows): NamesOf<Rows> {
  return rows.flatMap(({ names }) => names) as NamesOf<Rows>;
}

/** What `file.format` can be, and what the `format` option takes. */
export const FORMATS = [...namesOf(ROWS), "folder"] as const;

export type FileFormat = (typeof FORMATS)[number];
