// `npm run lint`: formatters, linters and the type checker. `npm run format` rewrites the layout.
// With file arguments, clang-tidy looks only at the .cc files among them.
import { join } from "node:path";
import { condaEnvironment } from "./cache.js";
import { clangTidy } from "./clang-tidy.js";
import { installDependencies, runInstalled } from "./dependencies.js";
import { prepare } from "./prepare.js";
import { projectFiles, run } from "./run.js";
import { pinnedToolchain } from "./toolchain.js";

const args = process.argv.slice(2);
const fix = args.includes("--fix");

installDependencies();
runInstalled("prettier/bin/prettier.cjs", [fix ? "--write" : "--check", "--log-level=warn", "."]);
run(join(pinnedToolchain(), "bin/clang-format"), [
  ...(fix ? ["-i"] : ["--dry-run", "--Werror"]),
  ...projectFiles("*.cc", "*.h", "*.proto"),
]);
const ruff = join(condaEnvironment("ruff-0.16", ["ruff=0.16"]), "bin/ruff");
run(ruff, ["format", "--quiet", "--no-cache", ...(fix ? [] : ["--diff"]), ...projectFiles("*.py")]);
if (!fix) {
  run(ruff, ["check", "--quiet", "--no-cache", ...projectFiles("*.py")]);
  // The other projects import the declarations that this writes.
  prepare();
  for (const project of projectFiles("*/tsconfig.json")) {
    runInstalled("typescript/bin/tsc", ["-p", project, "--noEmit"]);
  }
  runInstalled("eslint/bin/eslint.js", ["--max-warnings=0", "."]);
  await clangTidy(
    args.length > 0 ? args.filter((path) => path.endsWith(".cc")) : projectFiles("*.cc"),
  );
}
