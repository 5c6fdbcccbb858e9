// The scripts that make the fixtures give the recorded answers, and new samples that we read.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { checkFolder, keyOf } from "../files/manifest.js";
import { SAMPLES, scratchFolder } from "../files/support.js";

function make(script, folder) {
  const args = [join(import.meta.dirname, script), folder];
  execFileSync(process.env.TENSORFLOW_PYTHON, args, { stdio: "pipe" });
  return folder;
}

/** These say how the committed files are stored, and no test reads them. */
const NOTES = ["seed", "parts", "table_blocks", "snappy"];

/** A manifest's answers, whatever their order. */
function answersIn(folder) {
  const keys = { files: ({ path }) => path, slices: ({ spec }) => spec, tensors: keyOf };
  function revive(name, value) {
    if (NOTES.includes(name)) return undefined;
    if (!Object.hasOwn(keys, name)) return value;
    return new Map(value.map((item) => [keys[name](item), item]));
  }
  return JSON.parse(readFileSync(join(folder, "manifest.json"), "utf8"), revive);
}

test("make_manifest.py gives the committed manifest", () => {
  const copy = scratchFolder();
  cpSync(SAMPLES, copy, { recursive: true });
  assert.deepEqual(answersIn(make("make_manifest.py", copy)), answersIn(SAMPLES));
});

describe("make_samples.py", () => {
  const folder = make("make_samples.py", join(scratchFolder(), "samples"));

  test("writes every sample", () => {
    const pathsIn = (each) => new Set(answersIn(each).files.keys());
    assert.deepEqual(pathsIn(folder), pathsIn(SAMPLES));
  });

  checkFolder(folder);
});
