// Downloads that are kept outside the tree and shared by every clone.
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { fail, setUp, which } from "./run.js";

export const cacheRoot =
  process.env.TENSORPROTO_CACHE ??
  join(process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache"), "tensorproto");

/**
 * A folder in the cache, filled on first use. An interrupted fill starts again.
 * @param {string} name
 * @param {(folder: string) => void} fill Creates the folder.
 * @param {string} [key] If given, a folder that was filled for another key is filled again.
 */
export function cached(name, fill, key) {
  const folder = join(cacheRoot, name);
  const stamp = join(folder, ".complete");
  if (!existsSync(stamp) || (key !== undefined && readFileSync(stamp, "utf8") !== key)) {
    console.error(`Setting up ${name} in ${cacheRoot}`);
    rmSync(folder, { recursive: true, force: true });
    mkdirSync(cacheRoot, { recursive: true });
    fill(folder);
    writeFileSync(stamp, key ?? "");
  }
  return folder;
}

export function findConda() {
  return ["micromamba", "mamba", "conda"].find((program) => which(program));
}

/**
 * An environment of conda-forge packages.
 * @param {string} name It or `key` must change when the packages do.
 * @param {string[]} packages
 * @param {{ key?: string, alternative?: string }} [options] `alternative` is what the user can do
 *   instead of installing conda.
 */
export function condaEnvironment(name, packages, { key, alternative = "" } = {}) {
  const create = (/** @type {string} */ folder) => {
    const conda =
      findConda() ??
      fail(
        `This command needs ${packages.join(", ")}. Install micromamba, mamba or conda and run it ` +
          `again: it then gets them from conda-forge. ${alternative}`,
      );
    const channel = ["--override-channels", "-c", "conda-forge"];
    setUp(conda, ["create", "-y", "-q", "-p", folder, ...channel, ...packages]);
  };
  return cached(name, create, key);
}
