// `require` gets the same ES modules as `import`, so there is one copy of every class. TypeScript
// accepts that only through declarations that are CommonJS themselves, which dist/cjs/ holds.
import { cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, posix } from "node:path";
import { root } from "./run.js";

/** @typedef {{ import?: { default: string }, require?: { default: string } }} Entry */

export function writeRequireEntries() {
  const dist = join(root, "dist");
  for (const path of readdirSync(dist, { recursive: true, encoding: "utf8" })) {
    if (path.endsWith(".d.ts") && !/^(cjs|cli)\b/.test(path))
      cpSync(join(dist, path), join(dist, "cjs", path));
  }
  writeFileSync(join(dist, "cjs/package.json"), '{ "type": "commonjs" }\n');
  /** @type {{ exports: Record<string, Entry> }} */
  const { exports } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
  for (const { import: esm, require: cjs } of Object.values(exports)) {
    if (!esm || !cjs) continue;
    const target = posix.relative(posix.dirname(cjs.default), esm.default);
    writeFileSync(join(root, cjs.default), `module.exports = require("${target}");\n`);
  }
}
