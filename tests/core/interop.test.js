import assert from "node:assert/strict";
import { test } from "node:test";
import "@tensorflow/tfjs-backend-cpu";
import * as tf from "@tensorflow/tfjs-core";
import ndarray from "ndarray";
import { Tensor as OrtTensor } from "onnxruntime-common";
import {
  fromImage,
  fromNdarray,
  fromTfjs,
  tensor,
  toArray,
  toImage,
  toNdarray,
  toTfjs,
} from "tensorproto";
import { failsWith } from "../support/errors.js";
import { Random } from "../support/random.js";

tf.enableProdMode();

test("pixels of any depth, type, stride and layout", () => {
  const [width, height] = [3, 2];
  for (const [Type, dtype] of [
    [Uint8ClampedArray, "uint8"],
    [Uint16Array, "uint16"],
    [Float32Array, "float32"],
  ]) {
    for (const channels of [1, 2, 3, 4]) {
      const expected = tensor(
        Array.from({ length: 6 * channels }, (_, i) => i + 1),
        { dtype, shape: [height, width, channels] },
      );
      assert.deepEqual(fromImage({ width, height, data: Type.from(expected.data) }), expected);
      for (const [planar, stride] of [
        [false, 13],
        [false, -13],
        [true, 3],
        [true, -5],
      ]) {
        const data = new Type(50);
        expected.data.forEach((value, i) => {
          const [y, x, c] = [
            Math.floor(i / channels / width),
            Math.floor(i / channels) % width,
            i % channels,
          ];
          const row = stride < 0 ? height - 1 - y : y;
          data[
            planar
              ? (c * height + row) * Math.abs(stride) + x
              : row * Math.abs(stride) + x * channels + c
          ] = value;
        });
        assert.deepEqual(fromImage({ width, height, data, channels, stride, planar }), expected);
      }
    }
  }
});

test("fromImage changes the number of channels", () => {
  const convert = (data, channels) => [
    ...fromImage({ width: 1, height: 1, data }, { channels }).data,
  ];
  const rgba = Uint8Array.of(255, 0, 10, 9);
  assert.deepEqual(
    [3, 2, 1].map((channels) => convert(rgba, channels)),
    [[255, 0, 10], [77, 9], [77]],
  );
  assert.deepEqual(convert(Uint16Array.of(7), 4), [7, 7, 7, 65535]);
  assert.deepEqual(convert(Float32Array.of(0.5, 0.25, 2), 4), [0.5, 0.25, 2, 1]);
});

test("fromImage refuses a buffer that does not fit", () => {
  const image = { width: 2, height: 2, data: new Uint8Array(14) };
  assert.throws(() => fromImage(image), failsWith("SIZE_MISMATCH", /14 values/));
  assert.throws(() => fromImage({ ...image, channels: 3 }), failsWith("SIZE_MISMATCH", /stride/));
  assert.throws(
    () => fromImage({ ...image, channels: 3, stride: 9 }),
    failsWith("SIZE_MISMATCH", /14 elements/),
  );
  assert.throws(
    () => fromImage({ ...image, channels: 3, stride: 5 }),
    failsWith("INVALID_ARGUMENT"),
  );
});

test("toImage gives RGBA", () => {
  const rgba = (values, dtype, options) => [...toImage(tensor(values, { dtype }), options).data];
  assert.deepEqual(toImage(tensor([[0, 0.5]])), {
    width: 2,
    height: 1,
    data: Uint8ClampedArray.of(0, 0, 0, 255, 128, 128, 128, 255),
  });
  assert.deepEqual(rgba([[[[-1, 2, NaN]]]], "float16"), [0, 255, 0, 255]);
  assert.deepEqual(rgba([[[65535, 257]]], "uint16"), [255, 255, 255, 1]);
  assert.deepEqual(rgba([[[1, 2, 3, 4]]], "int32"), [1, 2, 3, 4]);
  assert.deepEqual(rgba([[[-1, 0, 1]]], "float32", { range: [-1, 1] }), [0, 128, 255, 255]);
  const large = new Random(1).tensor("uint8", [40, 50, 3]);
  assert.deepEqual(fromImage(toImage(large), { channels: 3 }), large);
  assert.throws(() => toImage(tensor([1])), failsWith("INVALID_SHAPE", /found float32 \[1\]/));
});

function unpack(view) {
  return Array.from({ length: view.shape[0] }, (_, i) =>
    view.dimension === 1 ? view.get(i) : unpack(view.pick(i)),
  );
}

test("ndarray views of every kind", () => {
  const base = ndarray(
    new Float32Array(1200).map((_, i) => i),
    [3, 4, 100],
  );
  const views = [
    base,
    base.transpose(2, 0, 1),
    base.lo(1, 1, 5).hi(2, 2, 90),
    base.step(-1, 2, -3),
    base.step(-1),
    base.pick(null, 2),
    ndarray([1.1, 2], [3, 2], [0, 1]),
  ];
  for (const view of views) assert.deepEqual(toArray(fromNdarray(view)), unpack(view));
  assert.deepEqual(fromNdarray(base.pick(1, 1, 1)), tensor(501));
  assert.deepEqual(toArray(fromNdarray(ndarray(["a", "b", "c", "d"], [2, 2]).transpose(1, 0))), [
    ["a", "c"],
    ["b", "d"],
  ]);
  assert.throws(() => fromNdarray(ndarray(new Int8Array(3), [2, 2])), failsWith("SIZE_MISMATCH"));

  const source = tensor(
    [
      [1, 2, 3],
      [4, 5, 6],
    ],
    { dtype: "float16" },
  );
  const { data, shape, stride, offset } = toNdarray(source);
  assert.deepEqual(unpack(ndarray(data, shape, stride, offset)), toArray(source));
});

test("TensorFlow.js both ways, leaking and sharing nothing", () => {
  const before = tf.memory().numTensors;
  const cases = [
    [[[1.5, -2]], "float32"],
    [7, "int32"],
    [[true, false], "bool"],
    [[["é"], [""]], "string"],
    ["one", "string"],
    [[{ re: 1, im: 2 }], "complex64"],
  ];
  for (const [values, dtype] of cases) {
    const source = tensor(values, { dtype });
    const converted = toTfjs(source, tf);
    source.data.fill(0);
    assert.equal(converted.dtype, dtype);
    assert.deepEqual(fromTfjs(converted), tensor(values, { dtype }));
    converted.dispose();
    assert.throws(() => fromTfjs(converted), failsWith("INVALID_ARGUMENT"));
  }
  assert.equal(tf.memory().numTensors, before);
});

test("TensorFlow.js gets only values that fit", () => {
  assert.deepEqual(toTfjs(tensor([-5n]), tf).dataSync(), Int32Array.of(-5));
  assert.deepEqual(
    toTfjs(tensor([0.5], { dtype: "bfloat16" }), tf).dataSync(),
    Float32Array.of(0.5),
  );
  for (const [value, dtype] of [
    [2 ** 31, "int64"],
    [2 ** 31, "uint32"],
    [1e300, "float64"],
  ]) {
    assert.throws(
      () => toTfjs(tensor([value], { dtype }), tf),
      failsWith("INVALID_VALUE", /index 0/),
    );
  }
  const binary = tensor([Uint8Array.of(255, 0)]);
  assert.throws(() => fromTfjs(toTfjs(binary, tf)), failsWith("INVALID_VALUE", /UTF-8/));
  assert.deepEqual(fromTfjs(toTfjs(binary, tf), tf), binary);
});

test("ONNX Runtime takes the data as it is", () => {
  for (const dtype of ["float32", "float64", "int64", "uint8", "bool"]) {
    const source = tensor([[0, 1]], { dtype });
    const converted = new OrtTensor(source.dtype, source.data, source.shape);
    assert.deepEqual(
      tensor(converted.data, { dtype: converted.type, shape: converted.dims }),
      source,
    );
  }
});

test("fromTfjs reads the result of a cast, for which the CPU backend keeps the old array", () => {
  const sources = [
    tf.tensor([0, 1, 200], [3], "int32"),
    tf.tensor([0, 1, 1], [3], "bool"),
    tf.tensor([0, 1.5, 2]),
  ];
  for (const source of sources) {
    for (const dtype of ["float32", "int32", "bool"]) {
      const converted = tf.cast(source, dtype);
      assert.deepEqual(fromTfjs(converted), tensor(converted.arraySync(), { dtype }));
    }
  }
});
