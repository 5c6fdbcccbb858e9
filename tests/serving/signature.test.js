import assert from "node:assert/strict";
import { test } from "node:test";
import { tensor } from "tensorproto";
import { open } from "tensorproto/files";
import * as serving from "tensorproto/serving";
import { failsWith } from "../support/errors.js";

const {
  checkInputs,
  decodePredictRequest,
  decodeModelMetadata,
  encodeModelMetadata,
  encodePredictRequest,
} = serving;

const dense = (dtype, shape) => ({ dtype, shape, encoding: { kind: "dense", name: "op:0" } });
const signature = {
  name: "classify",
  methodName: "tensorflow/serving/predict",
  inputs: {
    pixels: dense("float32", [null, 2]),
    ids: dense("int64", null),
    scale: dense("float32", []),
  },
  outputs: { scores: dense("float32", [null]) },
  defaults: { scale: tensor(1, { dtype: "float32" }) },
};
const inputs = { pixels: tensor([[1, 2]], { dtype: "float32" }), ids: tensor([1n]) };

test("a signature survives as metadata, defaults included", () => {
  const metadata = { model: "m", version: 1, signatures: { classify: signature } };
  assert.deepEqual(decodeModelMetadata(encodeModelMetadata(metadata)), metadata);
});

test("a request that fits is sent under the signature's name", () => {
  const request = { model: "m", inputs, outputFilter: ["scores"] };
  assert.deepEqual(checkInputs(inputs, signature), []);
  assert.deepEqual(
    encodePredictRequest({ ...request, signature }),
    encodePredictRequest({ ...request, signature: "classify" }),
  );
});

test("every problem is listed", () => {
  const bad = {
    pixels: tensor([[1, 2, 3]], { dtype: "int32" }),
    scale: inputs.pixels,
    id: inputs.ids,
  };
  const problems = checkInputs(bad, signature);
  assert.deepEqual(
    problems.map(({ name, kind }) => `${name} ${kind}`),
    ["pixels dtype", "pixels size", "ids missing", "scale rank", "id unknown"],
  );
  assert.throws(
    () => encodePredictRequest({ model: "m", signature, inputs: bad }),
    (error) =>
      failsWith("SIGNATURE_MISMATCH", /"classify"/)(error) &&
      problems.every(({ message }) => error.message.includes(message)),
  );
});

test("the output filter is checked too", () => {
  assert.throws(
    () => encodePredictRequest({ model: "m", signature, inputs, outputFilter: ["score"] }),
    failsWith("SIGNATURE_MISMATCH", /"score": expected one of the outputs \["scores"\]/),
  );
});

test("a name on Object's prototype is neither an input nor a default", () => {
  const [problem] = checkInputs({}, { inputs: { toString: dense("bool", []) } });
  assert.equal(problem.kind, "missing");
});

test("plain values become the dtypes that the signature asks for", () => {
  const encode = (given) => encodePredictRequest({ model: "m", signature, inputs: given });
  assert.deepEqual(encode({ pixels: [[1, 2]], ids: Int32Array.of(1) }), encode(inputs));
  assert.throws(
    () => encode({ ...inputs, ids: [1.5] }),
    failsWith("INVALID_VALUE", /^input "ids": .*int64/),
  );
  assert.throws(() => encode({ ...inputs, id: [1] }), failsWith("SIGNATURE_MISMATCH", /"id"/));
});

test("an output cannot be asked for twice", () => {
  assert.throws(
    () => encodePredictRequest({ model: "m", inputs, outputFilter: ["a", "b", "a"] }),
    failsWith("INVALID_ARGUMENT", /"a" twice/),
  );
});

test("a file's model spec and signature can make a request", async () => {
  const version = 2n ** 53n + 1n;
  const file = await open(encodeModelMetadata({ model: "m", version, signatures: { signature } }));
  assert.deepEqual(
    serving.decodeModelMetadataRequest(serving.encodeModelMetadataRequest(file.modelSpec)),
    { model: "m", version },
  );
  assert.deepEqual(checkInputs(inputs, file.metaGraphs[0].signatures.signature), []);
});

test("a fault in a TensorInfo keeps its offset in the message", () => {
  const bytes = encodeModelMetadata({ model: "m", signatures: { signature } });
  const length = Buffer.from(bytes).indexOf("op:0") - 1;
  bytes[length] = 0x7f;
  assert.throws(
    () => decodeModelMetadata(bytes),
    failsWith("TRUNCATED", /^signature "signature": input "pixels": /, length - 1),
  );
});

test("a sparse input names its three tensors, and the check then takes them", () => {
  const encoding = { kind: "sparse", indicesName: "i:0", valuesName: "v:0", denseShapeName: "s:0" };
  const sparse = { name: "s", inputs: { x: { dtype: "float32", shape: [null, 9], encoding } } };
  const advice = /"i:0" \(int64 \[\?, 2\]\).*"v:0" \(float32 \[\?\]\).*"s:0" \(int64 \[2\]\)/;
  for (const inputs of [{}, { x: tensor([[0]], [1, 1]) }])
    assert.match(checkInputs(inputs, sparse)[0].message, advice);
  const inputs = { "i:0": [[0, 3]], "v:0": [1.5], "s:0": [1, 9] };
  const sent = decodePredictRequest(
    encodePredictRequest({ model: "m", signature: sparse, inputs }),
  ).inputs;
  assert.deepEqual(sent["i:0"], tensor([[0n, 3n]]));
  assert.deepEqual(checkInputs(sent, sparse), []);
  const problems = checkInputs({ "i:0": tensor([[0n]]), "v:0": sent["v:0"] }, sparse);
  assert.deepEqual(
    problems.map(({ name, kind }) => `${name} ${kind}`),
    ["i:0 size", "s:0 missing"],
  );
});
