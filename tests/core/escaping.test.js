import assert from "node:assert/strict";
import { test } from "node:test";
import { formatElements, tensor } from "tensorproto";
import { escapeControls } from "../../dist/base/errors.js";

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
