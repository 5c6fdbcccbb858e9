import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import ts from "typescript";

test("the clients are typed", () => {
  const program = ts.createProgram([join(import.meta.dirname, "typed-client.ts")], {
    strict: true,
    skipLibCheck: true,
    module: ts.ModuleKind.NodeNext,
    types: ["node"],
  });
  const problems = ts.getPreEmitDiagnostics(program);
  assert.deepEqual(
    problems.map(({ messageText }) => ts.flattenDiagnosticMessageText(messageText, "\n")),
    [],
  );
});
