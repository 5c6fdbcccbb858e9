import assert from "node:assert/strict";
import { test } from "node:test";
import { tensor } from "tensorproto";
import * as serving from "tensorproto/serving";
import { failsWith } from "../support/errors.js";

const { checkInputs, decodeModelMetadata, encodeModelMetadata, encodePredictRequest } = serving;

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
