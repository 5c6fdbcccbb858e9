// Programs written against a release must keep working, so every public declaration is pinned in
// api.txt. After an addition, run this with UPDATE_API=1 and check that the diff only adds.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import ts from "typescript";
import { DTYPES } from "../../dist/generated/tables.js";
import { root } from "../../tools/run.js";

const PINNED = join(import.meta.dirname, "api.txt");
const { exports } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
const entries = Object.entries(exports)
  .filter(([, entry]) => entry.import)
  .map(([path, entry]) => ({
    name: `tensorproto${path.slice(1)}`,
    types: join(root, entry.import.types),
  }));

const program = ts.createProgram(
  entries.map(({ types }) => types),
  { module: ts.ModuleKind.NodeNext, types: [] },
);
const checker = program.getTypeChecker();
const printer = ts.createPrinter({ removeComments: true });

const resolve = (symbol) =>
  symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;

const isOfDependency = (node) => node.getSourceFile().fileName.includes("node_modules");

function exportsOf(types) {
  const symbols = checker.getExportsOfModule(
    checker.getSymbolAtLocation(program.getSourceFile(types)),
  );
  return symbols
    .map((symbol) => [symbol.name, resolve(symbol)])
    .sort(([a], [b]) => (a < b ? -1 : 1));
}

/** The members that an interface inherits, since users may have no name for the one that it extends. */
function inheritedBy(symbol) {
  if (!(symbol.flags & ts.SymbolFlags.Interface)) return [];
  return checker
    .getPropertiesOfType(checker.getDeclaredTypeOfSymbol(symbol))
    .flatMap((member) => member.declarations ?? [])
    .filter((node) => !symbol.declarations.includes(node.parent) && !isOfDependency(node));
}

function declarationOf([name, symbol]) {
  const declarations = [...symbol.declarations, ...inheritedBy(symbol)];
  const print = (node) =>
    isOfDependency(node)
      ? "from a dependency"
      : printer.printNode(ts.EmitHint.Unspecified, node, node.getSourceFile());
  return `${name}: ${declarations
    .map(print)
    .join(" ")
    .replace(/\s+/g, " ")
    .replace(/^export (declare )?/, "")}`;
}

test("the declarations are the pinned ones", () => {
  const lines = entries.flatMap(({ name, types }) => [
    `# ${name}`,
    ...exportsOf(types).map(declarationOf),
    "",
  ]);
  lines.push(
    "# dtypes",
    ...Object.entries(DTYPES).map(([name, { array }]) => `${name}: ${array}`),
    "",
  );
  if (process.env.UPDATE_API) writeFileSync(PINNED, lines.join("\n"));
  assert.deepEqual(lines, readFileSync(PINNED, "utf8").split("\n"));
});

for (const { name, types } of entries) {
  test(`${name} exports just what it declares`, async () => {
    const declared = exportsOf(types).filter(([, symbol]) => symbol.flags & ts.SymbolFlags.Value);
    assert.deepEqual(
      Object.keys(await import(name)),
      declared.map(([each]) => each),
    );
  });
}
