import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { decode } from "tensorproto";
import { concat, field, tensorProto, utf8, varintField } from "../support/bytes.js";
import { fixture } from "../support/corpus.js";
import { failsWith } from "../support/errors.js";

const file = (path) => readFileSync(fixture(`files/${path}`));
const onnxTensor = concat(
  varintField(1, 2),
  varintField(1, 1),
  varintField(2, 1),
  field(9, new Uint8Array(8)),
);
const onnxModel = concat(
  varintField(1, 7),
  field(2, utf8("pytorch")),
  field(7, field(2, utf8("g"))),
  field(8, varintField(2, 13)),
);

const CASES = {
  "an ONNX tensor": [onnxTensor, /ONNX TensorProto.*tensorproto\/onnx/],
  "an ONNX model": [onnxModel, /ONNX model.*open\(\)/],
  "a ZIP archive": [utf8("PK\x03\x04\x14\0"), /ZIP.*use open\(\)/],
  "an HDF5 file": [Uint8Array.of(0x89, ...utf8("HDF\r\n\x1a\n")), /HDF5.*open\(\)/],
  "a TF1 SavedModel": [file("saved_model/tf1/saved_model.pb"), /SavedModel.*tensorproto\/files/],
  "a TF2 SavedModel": [file("saved_model/tf2/saved_model.pb"), /SavedModel/],
  "a TFRecord": [file("tfrecord/tensors.tfrecord"), /TFRecord.*open\(\)/],
  "an event file": [file("events/tf2/events.out.tfevents.0.sample.v2"), /TFRecord/],
  gzip: [file("tfrecord/tensors.tfrecord.gz"), /gzip/],
  zlib: [file("tfrecord/tensors.tfrecord.zlib"), /zlib/],
  "a .npy file": [file("npy/bool.npy"), /NumPy/],
  "a checkpoint index": [file("checkpoint_v2/grid/ckpt.index"), /checkpoint/],
  "text format": [utf8("dtype: DT_FLOAT\r\nfloat_val: 1"), /text.*fromText/],
  "JSON with a byte order mark": [utf8('\ufeff {"dtype": "DT_FLOAT"}'), /JSON.*fromJson/],
  "a Git LFS pointer": [utf8("version https://git-lfs.github.com/spec/v1\n"), /git lfs pull/],
};

for (const [name, [bytes, advice]] of Object.entries(CASES)) {
  test(`${name} is refused by name`, () =>
    assert.throws(() => decode(bytes), failsWith("WRONG_FORMAT", advice)));
}

test("a tensor that holds such a file, or has unknown fields, is still a tensor", () => {
  const index = new Uint8Array(file("checkpoint_v2/grid/ckpt.index"));
  assert.deepEqual(decode(tensorProto(7, [], varintField(2, 1), field(8, index))).data, [index]);
  assert.deepEqual(decode(concat(varintField(1, 1), field(2, field(9, utf8("x"))))).shape, []);
});
