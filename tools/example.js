// `npm run example NAME [ARGS]`: runs a program of examples/.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { prepare } from "./prepare.js";
import { fail, filesUnder, root, run } from "./run.js";

const [name = "", ...args] = process.argv.slice(2);
const folder = join(root, "examples", name);
if (!existsSync(join(folder, "main.ts"))) {
  const names = filesUnder("examples", "main.ts").map((path) => path.split("/")[0]);
  fail(`The examples are: ${names.join(", ")}.`);
}

prepare();
if (existsSync(join(folder, "index.html"))) {
  run(process.execPath, [join(root, "node_modules/vite/bin/vite.js"), folder, ...args]);
} else {
  // Node 20 does not run TypeScript.
  const { build } = await import("esbuild");
  const outfile = join(root, "build/examples", `${name}.js`);
  const settings = /** @type {const} */ ({ bundle: true, format: "esm", packages: "external" });
  await build({ ...settings, entryPoints: [join(folder, "main.ts")], outfile });
  run(process.execPath, [outfile, ...args]);
}
