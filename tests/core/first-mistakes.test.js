// A call does what it says or is refused, and the refusal names the way out.
import assert from "node:assert/strict";
import { test } from "node:test";
import * as core from "tensorproto";
import * as messages from "tensorproto/messages";
import * as onnx from "tensorproto/onnx";
import * as serving from "tensorproto/serving";
import { failsWith } from "../support/errors.js";

const { decode, encode, tensor } = core;
const grid = tensor([[1, 2]]);
const bytes = encode(grid);

test("what is no tensor is answered with the call that makes one", () => {
  const cases = [
    [Float32Array.of(1), /tensor\(values, shape\)/],
    [[1, 2], /tensor\(values, shape\)/],
    [{ type: "float32", dims: [1], data: Float32Array.of(1) }, /dtype: t\.type, shape: t\.dims/],
    [Promise.resolve(grid), /await/],
    [{ ...grid, stride: [1, 1], offset: 0 }, /fromNdarray/],
    [messages.toMessage(grid), /fromMessage/],
  ];
  for (const [value, advice] of cases) assert.throws(() => encode(value), advice);
});

test("what is not bytes is answered with the call that gives them", () => {
  const cases = [
    [new Response(bytes), /await response\.arrayBuffer\(\)/],
    [new Blob([bytes]), /await blob\.arrayBuffer\(\)/],
    [Promise.resolve(bytes), /await it/],
    [Buffer.from(bytes).toString("base64"), /Buffer\.from\(text, "base64"\)/],
    [messages.toMessage(grid), /fromMessage/],
  ];
  for (const [value, advice] of cases)
    assert.throws(() => decode(value), failsWith("INVALID_ARGUMENT", advice));
});

test("another library's name for a dtype is answered with ours", () => {
  const names = {
    DT_FLOAT: "float32",
    float: "float32",
    DT_HALF: "float16",
    DT_INT64: "int64",
    flaot64: "float64",
  };
  for (const [dtype, ours] of Object.entries(names))
    assert.throws(
      () => tensor([1], { dtype }),
      failsWith("INVALID_DTYPE", RegExp(`mean "${ours}"`)),
    );
});

test("tensor takes a shape as TensorFlow.js does", () => {
  const square = tensor([
    [1, 2],
    [3, 4],
  ]);
  for (const values of [[1, 2, 3, 4], Float32Array.of(1, 2, 3, 4)]) {
    for (const shape of [[2, 2], [-1, 2], { shape: [2, -1] }])
      assert.deepEqual(tensor(values, shape), square);
    assert.equal(tensor(values, [2, 2], "int32").dtype, "int32");
    for (const shape of [[3], [3, -1]])
      assert.throws(() => tensor(values, shape), failsWith("SIZE_MISMATCH"));
  }
  assert.deepEqual([[[1, 2]]].map(tensor), [grid]);
});

test("an integer that float32 would change needs a dtype", () => {
  for (const values of [20240131, [0.5, 20240131], [[...Array(3000).fill(1), -(2 ** 24) - 1]]])
    assert.throws(() => tensor(values), failsWith("INVALID_VALUE", /give a dtype/));
  assert.equal(tensor([20240131], { dtype: "float32" }).data[0], 20240132);
  assert.deepEqual(tensor([20240132, 0.1, 1e30]).data, Float32Array.of(20240132, 0.1, 1e30));
});

test("every function refuses an option that it does not have, and names the nearest", async () => {
  const pixel = { width: 1, height: 1, data: new Uint8Array(4) };
  const rest = serving.createRestClient({ url: "/", model: "m", fetch: assert.fail });
  const request = { model: "m", inputs: { grid } };
  const calls = [
    [(o) => decode(bytes, o), "maxbytes", "maxBytes"],
    [(o) => core.decodeDelimited(bytes, o), "type", "dtype"],
    [(o) => core.decodeStrings(bytes, o), "slices", "slice"],
    [(o) => encode(grid, o), "store", "storage"],
    [(o) => core.encodedLength(grid, o), "aligned", "align"],
    [(o) => core.encodeDelimited([], o), "aligned", "align"],
    [(o) => core.locate(bytes, o), "indx", "index"],
    [(o) => tensor([1], o), "shapes", "shape"],
    [(o) => core.toArray(grid, o), "ranks", "rank"],
    [(o) => core.argmax(grid, o), "axes", "axis"],
    [(o) => core.fromImage(pixel, o), "stddev", "std"],
    [(o) => core.toImage(grid, o), "Layout", "layout"],
    [(o) => core.stats(grid, o), "bin", "bins"],
    [(o) => core.equals(grid, grid, o), "rTol", "rtol"],
    [(o) => core.compare(grid, grid, o), "aTol", "atol"],
    [(o) => core.format(grid, o), "edgeitems", "edgeItems"],
    [(o) => messages.fromMessage(messages.toMessage(grid), o), "maxbytes", "maxBytes"],
    [(o) => messages.fromJson(messages.toJson(grid), o), "maxbytes", "maxBytes"],
    [(o) => messages.fromText(messages.toText(grid), o), "maxbytes", "maxBytes"],
    [(o) => messages.toJson(grid, o), "useProtoFieldNames", "useProtoFieldName"],
    [(o) => messages.toText(grid, o), "store", "storage"],
    [(o) => messages.toMessage(grid, o), "store", "storage"],
    [(o) => onnx.decodeOnnxTensor(bytes, o), "maxbytes", "maxBytes"],
    [(o) => onnx.encodeOnnxTensor(grid, o), "names", "name"],
    [(o) => serving.encodePredictRequest(request, o), "align", "storage"],
    [(o) => serving.encodePredictRequest({ ...request, ...o }), "verison", "version"],
    [(o) => serving.decodePredictResponse(bytes, o), "maxbytes", "maxBytes"],
    [(o) => serving.decodeModelMetadata(bytes, o), "maxbytes", "maxBytes"],
    [(o) => serving.encodeRestRequest({ inputs: grid }, o), "layouts", "layout"],
    [(o) => serving.decodeRestResponse("{}", o), "signatures", "signature"],
    [(o) => rest.predict({ inputs: grid }, o), "abortSignal", "signal"],
    [(o) => rest.status(o), "abortSignal", "signal"],
    [(o) => serving.createGrpcClient({}).predict(request, o), "deadLine", "deadline"],
  ];
  for (const [call, slip, meant] of calls) {
    const message = RegExp(`"${slip}"; the nearest is "${meant}"`);
    await assert.rejects(async () => call({ [slip]: 1 }), failsWith("INVALID_ARGUMENT", message));
  }
  assert.deepEqual([bytes].map(decode), [grid]);
});
