import assert from "node:assert/strict";
import { test } from "node:test";
import { dtypeInfo, formatElements, tensor } from "tensorproto";
import { escapeControls } from "../../dist/base/errors.js";
import { Module } from "../../dist/wasm/module.js";
import { failsWith } from "../support/errors.js";
import { NUMERIC_DTYPES } from "../support/random.js";

test("dtypeInfo agrees with the tensors of each dtype", () => {
  for (const dtype of NUMERIC_DTYPES) {
    const { data } = tensor([1], { dtype });
    const { arrayType, bytesPerElement, isNumeric, isQuantized } = dtypeInfo(dtype);
    assert.deepEqual(
      [arrayType, bytesPerElement, isNumeric, isQuantized],
      [data.constructor, data.byteLength, true, dtype.startsWith("q")],
    );
  }
  const traits = (dtype) =>
    ["number", "kind", "bits", "numpy", "isSmallFloat"].map((key) => dtypeInfo(dtype)[key]);
  assert.deepEqual(["bfloat16", "float16", "complex64", "bool", "int4", "string"].map(traits), [
    [14, "float", 16, null, true],
    [19, "float", 16, "<f2", true],
    [8, "complex", 64, "<c8", false],
    [10, "bool", 1, "|b1", false],
    [29, "signed", 4, "|i1", false],
    [7, "string", 0, null, false],
  ]);
  assert.throws(() => dtypeInfo("float"), failsWith("INVALID_DTYPE"));
});

test("escapeControls spells out what a terminal would act on, but for what is kept", () => {
  assert.equal(escapeControls("é\x1b[2J\n\u202e😀"), String.raw`é\u001b[2J\u000a\u202e😀`);
  assert.equal(escapeControls("a\t\n\r", { keep: "\n\t" }), "a\t\n\\u000d");
});

test("the C++ escapes the same characters", () => {
  const characters = Array.from({ length: 0x2100 }, (_, code) => String.fromCharCode(code));
  const printed = formatElements(tensor(characters));
  const escaped = characters.filter(
    (character, i) => printed[i] !== `"${character}"` && !'"\\'.includes(character),
  );
  assert.deepEqual(
    escaped,
    characters.filter((character) => escapeControls(character) !== character),
  );
});

test("a trap is reported as our own bug, and the next call has a new instance", () => {
  let instances = 0;
  const module = new Module(() => ({
    wasmMemory: new WebAssembly.Memory({ initial: 1 }),
    id: ++instances,
  }));
  const trap = () => {
    throw new WebAssembly.RuntimeError("memory access out of bounds");
  };
  assert.throws(() => module.call(trap), failsWith("INTERNAL", /bug.*out of bounds/));
  assert.equal(
    module.call(({ id }) => id),
    2,
  );
});
