// Says whether the committed generated files are those of today's sources, without compiling any.
import { createHash } from "node:crypto";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { withImports } from "./imports.js";
import { projectFiles, root } from "./run.js";

const DIGEST = "js/generated/sources.sha256";
const SOURCES = ["src", "proto", "cmake", "CMakeLists.txt", "tools/link.js"];
/** These count too, so that a build of some modules, or one with function names, spoils the digest. */
const GENERATED = ["js/generated", "js/messages/generated", "THIRD_PARTY_NOTICES.txt"];

function digest() {
  const hash = createHash("sha256");
  const scripts = withImports("tools/build-modules.js");
  for (const path of projectFiles(...SOURCES, ...scripts, ...GENERATED)) {
    if (path !== DIGEST) hash.update(`${path}\0`).update(readFileSync(join(root, path)));
  }
  return `${hash.digest("hex")}\n`;
}

/** Only a build of all the modules may call this. */
export function writeDigest() {
  writeFileSync(join(root, DIGEST), digest());
}

export function areModulesCurrent() {
  const path = join(root, DIGEST);
  return existsSync(path) && readFileSync(path, "utf8") === digest();
}
