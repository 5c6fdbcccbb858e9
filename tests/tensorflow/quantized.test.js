// Each mode of Keras's `model.quantize`, in each format, is dequantized as Keras computes with it.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { test } from "node:test";
import { succeed } from "../cli/support.js";
import { checkDequantized } from "../files/quantized-models.js";
import { scratchFolder } from "../files/support.js";

const folder = scratchFolder();
const script = join(import.meta.dirname, "make_quantized.py");
execFileSync(process.env.TENSORFLOW_PYTHON, ["-B", script, folder], { stdio: "ignore" });

/** For each mode, the formats that settle all its weights. The others may refuse some. */
const SETTLED = {
  "int8 int4_channels": [".keras"],
  "int4 int4_groups": [".keras", ".weights.h5", ".ckpt", "_export"],
  "gptq2 gptq4 gptq8 awq": [".ckpt", "_export"],
};

for (const [modes, settled] of Object.entries(SETTLED)) {
  for (const mode of modes.split(" ")) {
    test(mode, async () => {
      for (const ending of [".keras", ".weights.h5", ".ckpt", "_export"]) {
        const { refused } = await checkDequantized(join(folder, mode + ending));
        if (settled.includes(ending)) assert.deepEqual(refused, [], ending);
      }
    });
  }
}

test("float8 stores the kernels as they were", () => {
  const [float, float8] = ["float", "float8"].map((mode) => join(folder, `${mode}.keras`));
  succeed("diff", float, float8, "square/kernel", "--dequantize");
});
