// Runs the command that links a module, unless an earlier one had the same inputs. ccache keeps only
// objects, and optimising a whole module takes far longer than fetching those.
import { createHash } from "node:crypto";
import { cpSync, existsSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { cached } from "./cache.js";
import { root, run } from "./run.js";
import { LINKER_KEY } from "./toolchain.js";

const [linker = "", ...args] = process.argv.slice(2);
const target = args[args.indexOf("-o") + 1] ?? "";
const file = basename(target);

const inputs = args.filter((arg) => arg !== target && existsSync(arg));
const command = [linker, ...args].map((arg) => arg.replaceAll(root, ""));
const hash = createHash("sha256").update(JSON.stringify([LINKER_KEY, command]));
for (const path of inputs) hash.update(readFileSync(path));

/** @param {string} folder */
function link(folder) {
  run(linker, args, { cwd: process.cwd() });
  cpSync(target, join(folder, file));
}

// The inputs name the folder, so that clones that build at once never mix their modules.
cpSync(join(cached(`modules/${file}-${hash.digest("hex")}`, link), file), target);
