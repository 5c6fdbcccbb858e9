// A model whose Normalization was updated predicts with the new statistics, in every format.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { keras2Python } from "../../tools/tensorflow.js";
import { succeed } from "../cli/support.js";
import { scratchFolder } from "../files/support.js";
import { answerOf } from "./python.js";

for (const [title, python] of [["Keras 3"], ["Keras 2", keras2Python()]]) {
  test(title, () => {
    const folder = scratchFolder();
    const at = (...path) => join(folder, ...path);
    const step = (name) => answerOf("normalization.py", [name, folder], at(`${name}.json`), python);
    const { names, expected } = step("save");
    for (const name of names)
      succeed("update", at(name), at("new.keras"), "-o", at("updated", name));
    const predicted = step("predict");
    for (const name of names) {
      const isClose = expected.every((value, i) => Math.abs(value - predicted[name][i]) < 1e-5);
      assert.ok(isClose, `${name}: ${predicted[name]} for ${expected}`);
    }
  });
}
