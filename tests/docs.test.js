// Runs every js block of the manual in a copy of the sample files. A comment "// => text" after a
// statement is a line that the block must print. Blocks are also type-checked, unless they are marked
// "js untyped" because another library's types would need casts that hide the point.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join } from "node:path";
import { after, test } from "node:test";
import { encode, tensor } from "tensorproto";
import ts from "typescript";
import { projectFiles, root } from "../tools/run.js";
import { fixture } from "./support/corpus.js";

// Inside the project, so that the examples can import it and its development dependencies by name.
mkdirSync(join(root, "build"), { recursive: true });
const scratch = mkdtempSync(join(root, "build/docs-"));
cpSync(fixture("files"), scratch, { recursive: true });
// The manual gives its files the names that a user's would have.
for (const [from, to] of [
  ["files/tfrecord/examples.tfrecord", "data/train-00000-of-00001.tfrecord"],
  ["cases/diff/export_a", "my_model"],
  ["logs/resumed", "runs/train"],
  ["keras3/classifier.keras", "model.keras"],
  ["tflite/int8.tflite", "model.tflite"],
  ["cases/left-out/run_a", "training"],
  ["tfds/strokes", "tensorflow_datasets/strokes/1.0.0"],
]) {
  cpSync(fixture(from), join(scratch, to), { recursive: true });
}
const logits = tensor([[0.1, 2.5, -1, 0.7]], { dtype: "float16" });
writeFileSync(join(scratch, "logits.pb"), encode(logits));
after(() => rmSync(scratch, { recursive: true }));

const examples = [];

// The reference's examples come from doc comments, and leave out their imports and files.
const pages = projectFiles("README.md", "docs/*.md").filter(
  (path) => !path.includes("/reference/"),
);

for (const page of pages) {
  const text = readFileSync(join(root, page), "utf8");

  for (const { 1: isUntyped, 2: code, index } of text.matchAll(/^```js( untyped)?\n(.*?)^```/gms)) {
    const line = text.slice(0, index).split("\n").length;
    if (!isUntyped) examples.push({ name: `${basename(page)}-${line}.mjs`, code });
    test(`${page}, line ${line}`, () => {
      writeFileSync(join(scratch, "example.js"), code);
      const printed = execFileSync(process.execPath, ["example.js"], {
        cwd: scratch,
        encoding: "utf8",
        stdio: "pipe",
      });
      const expected = [...code.matchAll(/\/\/ => (.*)/g)].map(([, line]) => line);
      const lines = printed.split("\n");
      const found = expected.filter((line) => lines.splice(0, lines.indexOf(line) + 1).length > 0);
      assert.deepEqual(found, expected, `It printed:\n${printed}`);
    });
  }

  test(`${page} links to files that exist`, () => {
    const targets = [...text.matchAll(/\]\((?!https?:|#)([^)#]+)/g)].map(([, path]) => path);
    assert.deepEqual(
      targets.filter((path) => !existsSync(join(root, dirname(page), path))),
      [],
    );
  });
}

test("the examples pass TypeScript's strict checks", () => {
  assert.ok(examples.length > 10, `${examples.length} examples`);
  for (const { name, code } of examples) writeFileSync(join(scratch, name), code);
  // Types for every parameter and every caught error would only clutter them.
  const program = ts.createProgram(
    examples.map(({ name }) => join(scratch, name)),
    {
      checkJs: true,
      allowJs: true,
      maxNodeModuleJsDepth: 0,
      strict: true,
      noImplicitAny: false,
      useUnknownInCatchVariables: false,
      module: ts.ModuleKind.NodeNext,
      types: ["node"],
      skipLibCheck: true,
      noEmit: true,
    },
  );
  const host = {
    getCanonicalFileName: String,
    getCurrentDirectory: () => scratch,
    getNewLine: () => "\n",
  };
  assert.equal(ts.formatDiagnostics(ts.getPreEmitDiagnostics(program), host), "");
});
