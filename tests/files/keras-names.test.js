// Each weight of a Keras file has the path that it had in Keras, however the file is laid out.
import assert from "node:assert/strict";
import { test } from "node:test";
import { open, weightsOf } from "tensorproto/files";
import { aCase, list } from "./support.js";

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
  "seq_npz.keras": UNSCALED,
})) {
  test(path, async () => {
    const weights = weightsOf(await list(aCase(`names/${path}`)), { optimizer: false });
    assert.deepEqual(weights.map(({ name }) => name).sort(), expected.toSorted());
  });
}

test("an alias that was only a position still finds its weight", async () => {
  const file = await open(aCase("names/lstm_no_name_attrs.keras"));
  assert.equal((await file.get("net/memory/cell/0")).aliases[0], "net/memory/lstm_cell/kernel");
});
