// Each weight of a Keras file has the path that it had in Keras, however the file is laid out.
import assert from "node:assert/strict";
import { test } from "node:test";
import { open, weightsOf } from "tensorproto/files";
import { aCase, list } from "./support.js";
import { failsWith } from "../support/errors.js";

const inside = (layer, ...names) => names.map((name) => `${layer}/${name}`);
const dense = (layer) => inside(layer, "kernel", "bias");
const cell = (layer) => [...dense(layer), `${layer}/recurrent_kernel`];
const MOVING = ["beta", "moving_mean", "moving_variance"];

const SHARDED = [
  ...inside("sequential", "d0", "d1", "d2", "d3", "out").flatMap(dense),
  ...inside("sequential/bn", "gamma", ...MOVING),
];
const RECURRENT = [...dense("net/out"), ...cell("net/memory/lstm_cell")];
const UNSCALED = [
  ...inside("sequential", "h", "dense").flatMap(dense),
  ...inside("sequential/batch_normalization", ...MOVING),
];

for (const [path, expected] of Object.entries({
  sharded: SHARDED,
  "sharded/m.weights.json": SHARDED,
  "attc.keras": ["a/concat_score_weight"],
  "td.keras": dense("a/in"),
  "cellnamed.keras": cell("a/c"),
  "bnren.keras": inside("a", "gamma", ...MOVING, "moving_stddev", "renorm_mean", "renorm_stddev"),
  "lnrms.keras": ["a/gamma"],
  "mhagate.keras": inside("a", "query", "key", "value", "gate", "attention_output").flatMap(dense),
  "spec.keras": inside("spectral_normalization", ...dense("dense"), "vector_u"),
  "lstm_no_name_attrs.keras": RECURRENT,
  "backslashes.keras": RECURRENT,
  seqdir: UNSCALED,
})) {
  test(path, async () => {
    const weights = weightsOf(await list(aCase(`names/${path}`)), { optimizer: false });
    assert.deepEqual(weights.map(({ name }) => name).sort(), expected.toSorted());
  });
}

test("pickled weights are refused by name", () =>
  assert.rejects(
    open(aCase("names/seq_npz.keras")),
    failsWith("UNSUPPORTED", /model\.weights\.npz, whose weights are pickled/),
  ));

test("copies of entries give the weights that the entries give", async () => {
  for (const path of ["names/reloaded/export", "names/spec.keras", "../models/model.onnx"]) {
    const entries = await list(aCase(path));
    const describe = (some) => weightsOf(some).map(({ name, copies }) => [name, copies?.length]);
    assert.deepEqual(describe(entries.map((entry) => ({ ...entry }))), describe(entries), path);
    assert.deepEqual(describe(structuredClone(entries)), describe(entries), path);
  }
});
