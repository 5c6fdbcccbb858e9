// Finds the paths that a pattern stands for.
import { type Tree, visibleNames, walk } from "./tree.js";

const WILDCARD = /[*?[{]/;

export const isPattern = (path: string): boolean => WILDCARD.test(path);

/** In natural order. A part of the pattern that names a real folder is taken as that name. */
export async function expand(tree: Tree, pattern: string): Promise<string[]> {
  const { default: picomatch } = await import("picomatch");
  const options = { nonegate: true, noextglob: true };

  async function under(folder: string, parts: string[]): Promise<string[]> {
    const [part = "", ...rest] = parts;
    if (part === "**") {
      const fits = picomatch(parts.join("/"), options);
      return (await walk(tree, folder)).filter((path) => fits(path.slice(folder.length)));
    }
    const isName = (await tree.kindOf(folder + part)) !== undefined;
    const fits = isName || !isPattern(part) ? undefined : picomatch(part, options);
    const names = fits ? visibleNames(tree, folder).filter((name) => fits(name)) : [];
    if (isName) names.push(part);
    if (rest.length === 0) return names.map((name) => folder + name);
    const found: string[][] = [];
    for (const name of names) found.push(await under(`${folder}${name}/`, rest));
    return found.flat();
  }

  // The first part is the root: empty, or a drive.
  const [root, ...parts] = pattern.split("/");
  return under(`${root}/`, parts);
}
