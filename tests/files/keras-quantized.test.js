// Weights that Keras has quantized read as the floats that Keras computes with.
import assert from "node:assert/strict";
import { test } from "node:test";
import { slice } from "tensorproto";
import { open } from "tensorproto/files";
import { failsWith } from "../support/errors.js";
import { checkDequantized, EINSUMS } from "./quantized-models.js";
import { aCase } from "./support.js";

const dequantize = true;
const KERNELS = [...EINSUMS, "down", "one", "square"].sort();

for (const [path, { refused = [], flat = [] }] of Object.entries({
  "int8.keras": {},
  // Only a config says in which order two axes of one size lie, and that five values are no int4.
  "int8.weights.h5": { refused: ["ein", "one"] },
  int8_export: { refused: ["ein", "one"] },
  "int4.keras": { flat: ["up"] },
  "int4.weights.h5": { flat: EINSUMS },
  "int4_channels.keras": { flat: ["up"] },
  "awq.ckpt": { flat: EINSUMS },
  "gptq4.keras": { refused: KERNELS },
  "older/gptq4.keras": { flat: ["up"] },
  // These are packed along their inputs, and only a config says whether those were odd in number.
  "older/int4.keras": { refused: ["down", "up"] },
  "older/int4.weights.h5": { refused: [...KERNELS, "emb", "emb"].sort() },
})) {
  test(`${path} gives Keras's own values, or refuses what it does not settle`, async () => {
    assert.deepEqual(await checkDequantized(aCase(`quantized/${path}`)), { refused, flat });
  });
}

test("a slice counts in the shape of the floats", async () => {
  for (const mode of ["int8", "int4"]) {
    const kernel = await (await open(aCase(`quantized/${mode}.keras`))).get("att/value/kernel");
    const whole = await kernel.read({ dequantize });
    assert.deepEqual(
      await kernel.read({ dequantize, slice: "[1, :, 2:]" }),
      slice(whole, "[1, :, 2:]"),
    );
  }
});

test("a file without its zero points says so", async () => {
  const kernel = await (await open(aCase("quantized/gptq4.keras"))).get("square/kernel");
  await assert.rejects(kernel.read({ dequantize }), failsWith("UNSUPPORTED", /no zero points/));
});
