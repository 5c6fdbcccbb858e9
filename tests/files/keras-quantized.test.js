// Weights that Keras has quantized read as the floats that Keras computes with.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { open } from "tensorproto/files";
import { failsWith } from "../support/errors.js";
import { aCase, list } from "./support.js";

const expected = JSON.parse(readFileSync(aCase("quantized/dequantized.json"), "utf8"));
const dequantize = true;

for (const path of ["int8.keras", "int8.weights.h5", "int8_export"]) {
  test(`${path} gives Keras's own quotients, or is refused where it lacks the axes`, async () => {
    const entries = await list(aCase(`quantized/${path}`));
    const refused = [];
    for (const [name, values] of Object.entries(expected)) {
      const layer = `${name.split("/").at(-2)}/`;
      const entry = entries.find(
        ({ scales, route, aliases }) => scales && (route.path ?? aliases[0]).includes(layer),
      );
      await entry.read({ dequantize }).then(
        ({ dtype, data }) => assert.deepEqual([dtype, [...data]], ["float32", values], name),
        (error) => failsWith("UNSUPPORTED", /several ways/)(error) && refused.push(name),
      );
    }
    // Only a config says in which order two axes of one size lie in the scales.
    const unknown = path === "int8.keras" ? [] : ["att/key", "att/query", "att/value", "ein"];
    assert.deepEqual(
      refused.sort(),
      unknown.map((layer) => `${layer}/kernel`),
    );
  });
}

test("a slice is divided by its own scales", async () => {
  const kernel = await (await open(aCase("quantized/int8.keras"))).get("out/kernel");
  const { data } = await kernel.read({ dequantize, slice: "[1, 2:]" });
  assert.deepEqual([...data], expected["out/kernel"].slice(6, 8));
});

test("packed int4 is refused, and is never given as if it were int8", async () => {
  for (const path of ["int4.keras", "int4.weights.h5"]) {
    const file = await open(aCase(`quantized/${path}`));
    for (const key of ["layers/dense/vars/0", "layers/embedding/vars/0"]) {
      await assert.rejects((await file.get(key)).read({ dequantize }), failsWith("UNSUPPORTED"));
    }
  }
});
