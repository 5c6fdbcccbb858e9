// Arranges the ES modules in dist/ so that a bundler makes a small download of them.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { withoutGlue } from "../embed.js";
import { filesUnder, root } from "../run.js";
import { ENTRY_FILES } from "./entries.js";

const dist = join(root, "dist");

/**
 * Puts Emscripten's JavaScript for all modules into one file. It is nearly the same for each, and gzip
 * sees that only if the copies lie together, which saves a page over 2 kB for each further module.
 */
export function gatherGlue() {
  const factories = filesUnder("dist/generated", ".js").flatMap((file) => {
    const path = join(dist, "generated", file);
    const parts = withoutGlue(readFileSync(path, "utf8"), basename(file, ".js"), "./glue.js");
    if (parts) writeFileSync(path, parts.module);
    return parts?.glue ?? [];
  });
  writeFileSync(join(dist, "generated/glue.js"), factories.join("\n"));
}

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
