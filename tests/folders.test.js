// No two folders of source may depend on each other, so that each can be read after those below it.
import assert from "node:assert/strict";
import { test } from "node:test";
import { importsOf } from "../tools/imports.js";
import { projectFiles } from "../tools/run.js";

/** A folder counts with all that is inside it, but each format of src/ has its own. */
function folderOf(path) {
  return /^(src\/formats\/[^/]+|\w+\/[^/]+|\w+)\//.exec(path)[1];
}

/** The imports that lead from a folder, or another unit, back to it, if there are any. */
function findCycle(imports, unitOf = folderOf) {
  const acyclic = new Set();
  const visit = (unit, trail) => {
    const start = trail.findIndex(([from]) => unitOf(from) === unit);
    if (start >= 0) return trail.slice(start).map((step) => step.join(" imports "));
    if (acyclic.has(unit)) return undefined;
    for (const step of imports.filter(([from]) => unitOf(from) === unit)) {
      const cycle = visit(unitOf(step[1]), [...trail, step]);
      if (cycle) return cycle;
    }
    acyclic.add(unit);
  };
  return imports.map(([from]) => visit(unitOf(from), [])).find(Boolean);
}

test("a cycle through three folders is found", () => {
  const imports = [
    ["js/a/x.ts", "js/b/x.ts"],
    ["js/b/y.ts", "js/x.ts"],
    ["js/y.ts", "js/a/y.ts"],
  ];
  assert.equal(findCycle(imports).length, 3);
  assert.equal(findCycle(imports.slice(1)), undefined);
});

for (const tree of ["src", "js", "web"]) {
  test(`the folders of ${tree}/ have no cycle`, () => {
    const imports = projectFiles(tree)
      .filter((path) => /\.(cc|h|tsx?)$/.test(path) && !path.startsWith("js/generated/"))
      .flatMap((from) => importsOf(from).map((to) => [from, to]))
      .filter(([from, to]) => folderOf(from) !== folderOf(to));
    assert.ok(imports.length > 10);
    assert.equal(findCycle(imports), undefined);
  });
}

test("the files of web/ have no cycle", () => {
  const imports = projectFiles("web")
    .filter((path) => /\.tsx?$/.test(path))
    .flatMap((from) => importsOf(from).map((to) => [from, to]));
  assert.ok(imports.some(([from]) => from.startsWith("web/worker/")));
  assert.equal(findCycle(imports, String), undefined);
});
