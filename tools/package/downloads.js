// Arranges the ES modules in dist/ so that a bundler makes a small download of them.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { root } from "../run.js";
import { ENTRY_FILES } from "./entries.js";

const dist = join(root, "dist");

/**
 * Gives each line of an entry point a file of its own, behind `export *`. Otherwise esbuild takes all
 * that an entry point names as needed at once, and so nothing that it shares would load on demand.
 */
export function separateExports() {
  for (const entry of ENTRY_FILES) {
    const name = basename(entry, ".js");
    const folder = join(dist, entry, "..", name);
    mkdirSync(folder);
    let count = 0;
    const text = readFileSync(join(dist, entry), "utf8").replace(
      /^export \{[^}]*\} from .*$/gm,
      (line) => {
        writeFileSync(
          join(folder, `${++count}.js`),
          `${line.replace('from "../', 'from "../../')}\n`,
        );
        return `export * from "./${name}/${count}.js";`;
      },
    );
    writeFileSync(join(dist, entry), text);
  }
}
