// Makes dist/ from the TypeScript and the committed modules. It needs only Node.
import { cpSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { runInstalled } from "./dependencies.js";
import { writeCommonJs } from "./package/commonjs.js";
import { writeWorkerd } from "./package/workerd.js";
import { root } from "./run.js";

runInstalled("typescript/bin/tsc", ["-p", "js"]);
cpSync(join(root, "js/generated"), join(root, "dist/generated"), {
  recursive: true,
  filter: (path) => !path.endsWith(".ts") || path.endsWith(".d.ts"),
});
await writeCommonJs();
await writeWorkerd();

// The inspector imports the package by its name, so it comes last.
runInstalled("vite/bin/vite.js", ["build", "web"]);

mkdirSync(join(root, "build"), { recursive: true });
writeFileSync(join(root, "build/dist.stamp"), "");
