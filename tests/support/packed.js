// The package as a user gets it, in a folder outside the project.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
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

/** Gives all that npm prints. */
export function install(app, spec) {
  const args = ["install", "--prefer-offline", "--no-audit", spec];
  const { status, stdout, stderr } = spawnSync("npm", args, { cwd: app, encoding: "utf8" });
  assert.equal(status, 0, stderr);
  return stdout + stderr;
}

/** Packs the present dist/ and installs the tarball, with the files of tests/package/app. */
export function installPacked() {
  const { source, app } = scratchProjects();
  cpSync(join(root, "dist"), join(source, "dist"), { recursive: true });
  const tarball = join(source, run(source, "npm", "pack", "--silent", "--ignore-scripts").trim());
  const printed = install(app, tarball);
  cpSync(join(root, "tests/package/app"), app, { recursive: true });
  return { app, tarball, printed };
}
