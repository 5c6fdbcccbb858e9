import assert from "node:assert/strict";
import { test } from "node:test";
import { encode, encodeTensorInfo, tensor } from "tensorproto";
import { encodePredictResponse } from "tensorproto/serving";
import { assertFails, run, sample, save, succeed } from "./support.js";

const response = (name, outputs) => save(name, encodePredictResponse({ model: "m", outputs }));
const a = save("a.pb", encode(tensor([1, 100, NaN])));
const b = save("b.pb", encode(tensor([1, 101, NaN])));

test("the exit status follows the tolerances", () => {
  const { status, out } = run(["diff", a, b]);
  assert.match(out, /^1 of 3 values differs, first at \[1\]; largest error 1 at \[1\]/);
  assert.equal(status, 1);
  assert.equal(succeed("diff", a, b, "--atol", "1"), "same: 1 tensor compared\n");
  assert.equal(run(["diff", a, b, "--rtol", "1e-2"]).status, 0);
  assert.equal(run(["diff", a, b, "--rtol", "9e-3"]).status, 1);
  assert.equal(run(["diff", a, b, "--slice", "0,1"]).status, 0);
});

test("tensors are matched by name, in any order", () => {
  const [one, text] = [tensor([1]), tensor(["a"])];
  const left = response("left.pb", { same: one, gone: one, wide: one, kind: one, text });
  const right = response("right.pb", {
    text: tensor(["b"]),
    kind: tensor([1n]),
    added: one,
    wide: tensor([1, 1]),
    same: one,
  });
  const { tensors, ...totals } = JSON.parse(run(["diff", left, right, "--json"]).out);
  assert.deepEqual(Object.fromEntries(tensors.map(({ name, reason }) => [name, reason])), {
    gone: "only in left.pb",
    added: "only in right.pb",
    wide: "shape [1] against [2]",
    kind: `dtype ${one.dtype} against int64`,
    text: '"a" → "b"',
  });
  assert.deepEqual(totals, { otherDifferences: [], compared: 6, differing: 5, equal: false });
  succeed("diff", left, right, "same");
});

test("the same tensors in different forms are the same", () => {
  assert.equal(
    succeed("diff", sample("tfrecord/tensors.tfrecord"), sample("tfrecord/tensors.tfrecord.gz")),
    "same: 19 tensors compared\n",
  );
  succeed("diff", sample("graph/frozen.pb"), sample("graph/frozen.pbtxt"));
  succeed("convert", sample("serving/predict_response.pb"), "scores", "scores.npy");
  succeed("diff", "scores.npy", sample("serving/predict_response.pb"), "scores");
});

test("files without tensors can differ too", () => {
  const info = (dtype) =>
    save(
      `${dtype}.pb`,
      encodeTensorInfo({ dtype, shape: [2], encoding: { kind: "dense", name: "x:0" } }),
    );
  const { status, out } = run(["diff", info("int32"), info("bool")]);
  assert.match(out, /^TensorInfo:\n {2}dtype: int32 → bool$/m);
  assert.equal(status, 1);
});

test("trouble is status 2", () => {
  assertFails(["diff", a, "absent.pb"], 2, /absent\.pb/);
  assertFails(["diff", a, b, "--slice", "0,9"], 2, /a\.pb/);
  assertFails(["diff", a, b, "--atol", "-1"], 2, /at least 0/);
  assertFails(["diff", "-", "-"], 2, /standard input/);
});
