// Makes dist/ from the TypeScript and the committed modules. It needs only Node.
import { appendFileSync, cpSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as esbuild from "esbuild";
import { runInstalled } from "./dependencies.js";
import { writeCommonJs } from "./package/commonjs.js";
import { separateExports } from "./package/downloads.js";
import { licencesOf } from "./package/licences.js";
import { choosePublished, inlineLibraries } from "./package/modules.js";
import { writeWasmFiles } from "./package/wasm.js";
import { writeWorkerd } from "./package/workerd.js";
import { root } from "./run.js";

const dist = join(root, "dist");

rmSync(dist, { recursive: true, force: true });
// Types are checked by `npm run lint`.
runInstalled("typescript/bin/tsc", ["-p", "js", "--noCheck"]);
cpSync(join(root, "js/generated"), join(dist, "generated"), {
  recursive: true,
  filter: (path) => !/(?<!\.d)\.ts$|\.sha256$/.test(path),
});
await inlineLibraries(esbuild);
separateExports();
const [bundled] = await Promise.all([writeCommonJs(esbuild), writeWorkerd(esbuild)]);

// The inspector imports the package by its name, and its build empties its folder.
runInstalled("vite/bin/vite.js", ["build", "web"]);
await writeWasmFiles(esbuild);
choosePublished();
// Vite lists only the libraries of the page itself.
appendFileSync(join(dist, "web/licenses.md"), `\n${licencesOf(bundled)}`);

mkdirSync(join(root, "build"), { recursive: true });
writeFileSync(join(root, "build/dist.stamp"), "");
