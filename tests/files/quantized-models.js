// Checks the files of tests/tensorflow/make_quantized.py against the weights that Keras computes with.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { compare, tensor } from "tensorproto";
import { failsWith } from "../support/errors.js";
import { list } from "./support.js";

/** The layers whose kernels have three axes. */
export const EINSUMS = ["attention_output", "ein", "key", "query", "up", "value"];

/** Inside a layer of the user's own, a weight goes by its position. */
const pathOf = ({ route, aliases }) => `/${route.path ?? aliases[0]}`.replace(/\/0$/, "/kernel");

/** Gives the names of the weights that are refused, and of those that are read only as a matrix. */
export async function checkDequantized(path) {
  const answers = path.replace(/(\.keras|\.weights\.h5|\.ckpt|_export)$/, ".json");
  const expected = Object.entries(JSON.parse(readFileSync(answers, "utf8")));
  const entries = (await list(path)).filter(({ dequantized }) => dequantized);
  assert.equal(entries.length, expected.length, path);
  const outcome = { refused: [], flat: [] };
  for (const [name, [shape, values]] of expected) {
    const entry = entries.find((each) => pathOf(each).endsWith(`/${name}`));
    const [layer] = name.split("/");
    const read = await entry.read({ dequantize: true }).catch((error) => {
      failsWith("UNSUPPORTED", /read it as it is stored/)(error);
    });
    if (!read) {
      outcome.refused.push(layer);
      continue;
    }
    assert.deepEqual([read.dtype, read.shape], ["float32", entry.dequantized.shape], name);
    if (read.shape.length < shape.length) outcome.flat.push(layer);
    else assert.deepEqual(read.shape, shape, name);
    const { maxError } = compare(read, tensor(values, { shape: read.shape, dtype: "float32" }));
    assert.ok(maxError < 2e-6, `${path}: ${name} is off by ${maxError}`);
  }
  return { refused: outcome.refused.sort(), flat: outcome.flat.sort() };
}
