// The package as a user gets it, in a folder outside the project.
import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { projectFiles, root } from "../../tools/run.js";

export const run = (cwd, command, ...args) =>
  execFileSync(command, args, { cwd, encoding: "utf8", stdio: "pipe" });

/** A copy of the project's files, and an empty project beside it. Both go when the process ends. */
export function scratchProjects() {
  const scratch = mkdtempSync(join(tmpdir(), "tensorproto-"));
  process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));
  const [source, app] = [join(scratch, "source"), join(scratch, "app")];
  for (const path of projectFiles()) cpSync(join(root, path), join(source, path));
  mkdirSync(app);
  writeFileSync(join(app, "package.json"), '{ "private": true, "type": "module" }');
  return { source, app };
}

export const install = (app, spec) =>
  run(app, "npm", "install", "--prefer-offline", "--no-audit", spec);

/** Packs the present dist/ and installs the tarball, with the files of tests/package/app. */
export function installPacked() {
  const { source, app } = scratchProjects();
  cpSync(join(root, "dist"), join(source, "dist"), { recursive: true });
  const manifest = JSON.parse(readFileSync(join(source, "package.json"), "utf8"));
  delete manifest.scripts.prepare;
  writeFileSync(join(source, "package.json"), JSON.stringify(manifest));
  const tarball = join(source, run(source, "npm", "pack", "--silent").trim());
  install(app, tarball);
  cpSync(join(root, "tests/package/app"), app, { recursive: true });
  return { app, tarball };
}
