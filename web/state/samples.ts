// What the empty page offers. The files are test fixtures, copied in by the build.
import type { PageInput, InputFile } from "../display/types.js";

const FOLDER = "../../tests/fixtures/files/";

const URLS = import.meta.glob<string>(
  [
    "../../tests/fixtures/files/tensor/*",
    "../../tests/fixtures/files/saved_model/tf2/**",
    "../../tests/fixtures/files/checkpoint_v2/grid/*",
    "../../tests/fixtures/files/events/tf2/*",
    "../../tests/fixtures/files/tfrecord/examples.tfrecord",
    "../../tests/fixtures/files/tfrecord/tensors.tfrecord",
  ],
  { query: "?url", import: "default", eager: true },
);

/** Names keep their last folder only if `path` is that folder. */
function files(path: string): InputFile[] {
  const parent = (FOLDER + path).replace(/[^/]*$/, "");
  return Object.entries(URLS)
    .filter(([file]) => file.startsWith(FOLDER + path))
    .map(([file, url]) => ({ name: file.slice(parent.length), url }));
}

const CONTENTS: [title: string, remark: string, filesOrText: InputFile[] | string][] = [
  ["Matrix", "with NaN and infinities to find", files("tensor/matrix_nan_inf.pb")],
  ["Image", "height, width and RGB", files("tensor/rgb_image.pb")],
  ["Batch of digits", "as a contact sheet", files("tensor/grey_batch.pb")],
  ["Convolution filters", "5 × 5 × 3 × 16 weights", files("tensor/conv_weights.pb")],
  ["SavedModel", "its weights and signatures", files("saved_model/tf2")],
  ["Checkpoint", "variables stored in slices", files("checkpoint_v2/grid")],
  ["Event log", "curves, histograms and images", files("events/tf2/events")],
  ["Examples", "a data set, as a table", files("tfrecord/examples.tfrecord")],
  ["Many dtypes", "from bool to complex128", files("tfrecord/tensors.tfrecord")],
  [
    "TensorList",
    "a variant, as a tree",
    "CBUSACJragoWdGVuc29yZmxvdzo6VGVuc29yTGlzdBIYAAH///////////8BEgIIARICCAISAggBGhoIARIMEgIIARICCAISAggBKgjWr09AHryswRoaCAESDBICCAESAggCEgIIASoIbfK5QUX4msE=",
  ],
  [
    "Repeated value",
    "and a field that is ignored",
    "dtype: DT_FLOAT tensor_shape { dim { size: 2 } dim { size: 3 } } float_val: 1.5 int_val: [7, 8]",
  ],
  ["Broken bytes", "and where they go wrong", "08 01 12 04 12 02 08 03 22 0c 00 00 80 3f 00 00"],
];

export const SAMPLES = CONTENTS.map(([title, remark, content]): [string, string, PageInput] => [
  title,
  remark,
  typeof content === "string"
    ? { kind: "text", text: content }
    : { kind: "sample", title, files: content },
]);
