// Finds the paths that a pattern stands for, as bash with globstar does. It is loaded only for one.
import { expand as expandBraces, EXPANSION_MAX } from "brace-expansion";
import picomatch from "picomatch";
import { quote, TensorProtoError } from "../base/errors.js";
import { inNaturalOrder, isHidden, namesIn, type Tree, visibleNames } from "./tree.js";

const WILDCARD = /[*?[]/;
/** These mean nothing to a shell, but picomatch would take them as a regular expression does. */
const NOT_SPECIAL = /\\.|[()|+]/gs;
const SHELL_RULES = {
  nobrace: true,
  noextglob: true,
  nonegate: true,
  posix: true,
  literalBrackets: false,
  keepQuotes: true,
  fastpaths: false,
  dot: true,
};

function matcherOf(part: string): (name: string) => boolean {
  const pattern = part.replace(NOT_SPECIAL, (text) => (text.length > 1 ? text : `\\${text}`));
  const fits = picomatch(pattern, SHELL_RULES);
  return (name) => fits(name) && (isHidden(part) || !isHidden(name));
}

/** The folder and those under it. As in a shell, links to folders are not followed. */
async function foldersUnder(tree: Tree, folder: string): Promise<string[]> {
  const folders = [folder];
  const real = tree.identityOf?.(folder).replace(/\/?$/, "/");
  for (const name of visibleNames(tree, folder)) {
    if ((await tree.kindOf(folder + name)) !== "folder") continue;
    const isLink = real !== undefined && tree.identityOf?.(folder + name) !== real + name;
    if (!isLink) folders.push(...(await foldersUnder(tree, `${folder}${name}/`)));
  }
  return folders;
}

/** A part that names a real file or folder is taken as that name. */
async function matchesIn(tree: Tree, folder: string, parts: string[]): Promise<string[]> {
  const [part = "", ...rest] = parts;
  const found: string[][] = [];
  if (part === "**") {
    for (const each of await foldersUnder(tree, folder)) {
      found.push(await matchesIn(tree, each, rest.length > 0 ? rest : ["*"]));
    }
    return found.flat();
  }
  const isName = (await tree.kindOf(folder + part)) !== undefined;
  const names = isName ? [part] : namesIn(tree, folder).filter(matcherOf(part));
  if (rest.length === 0) return names.map((name) => folder + name);
  for (const name of names) found.push(await matchesIn(tree, `${folder}${name}/`, rest));
  return found.flat();
}

/** The files of a folder come together, as in a walk. */
const inWalkOrder = (paths: string[]): string[] =>
  inNaturalOrder(paths.map((path) => path.replaceAll("/", "\x01"))).map((key) =>
    key.replaceAll("\x01", "/"),
  );

/** Splits a pattern after the deepest folder that exists, whose name may hold any character. */
async function splitAtFolder(tree: Tree, pattern: string): Promise<[string, string]> {
  let end = pattern.lastIndexOf("/") + 1;
  while (end > 1 && (await tree.kindOf(pattern.slice(0, end))) !== "folder") {
    end = pattern.lastIndexOf("/", end - 2) + 1;
  }
  return [pattern.slice(0, end), pattern.slice(end)];
}

/** Braces give their words in order, and a word without a wildcard is a path that must exist. */
export async function expand(tree: Tree, pattern: string): Promise<string[]> {
  const [folder, rest] = await splitAtFolder(tree, pattern);
  const words = expandBraces(rest);
  if (words.length >= EXPANSION_MAX) {
    const message = `the braces of ${quote(rest)} are past the limit of ${EXPANSION_MAX} names`;
    throw new TensorProtoError("LIMIT_EXCEEDED", message);
  }
  const found: string[][] = [];
  for (const word of words) {
    const matches = WILDCARD.test(word)
      ? await matchesIn(tree, folder, word.split("/"))
      : undefined;
    found.push(matches ? inWalkOrder(matches) : [folder + word]);
  }
  const paths = new Set(found.flat());
  // A folder stands for all that is in it, so nothing in it comes again.
  const isInOther = (path: string): boolean => paths.has(path.slice(0, path.lastIndexOf("/")));
  return [...paths].filter((path) => !isInOther(path));
}
