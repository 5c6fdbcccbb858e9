// Gathers the licences of the npm packages that are bundled into dist/.
import { readdirSync, readFileSync } from "node:fs";
import { resolve } from "node:path";
import { fail, root } from "../run.js";

/** @param {string[]} inputs The paths of all that was bundled. */
export function licencesOf(inputs) {
  const folders = inputs.flatMap(
    (path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? [],
  );
  const sections = [...new Set(folders)].sort().map((folder) => {
    const read = (/** @type {string} */ file) => readFileSync(resolve(root, folder, file), "utf8");
    const { name, license } = JSON.parse(read("package.json"));
    const texts = readdirSync(resolve(root, folder))
      .filter((file) => /^licen[cs]e/i.test(file))
      .map(read);
    if (!license && texts.length === 0) fail(`${name} states no licence.`);
    return [`## ${name} (${license})`, ...texts].join("\n\n");
  });
  return `${sections.join("\n\n")}\n`;
}
