// Downloads that are kept outside the tree and shared by every clone.
import { existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { fail, setUp, which } from "./run.js";

const cacheRoot =
  process.env.TENSORPROTO_CACHE ??
  join(process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache"), "tensorproto");

/**
 * A folder in the cache, filled on first use. An interrupted fill starts again.
 * @param {string} name
 * @param {(folder: string) => void} fill Creates the folder.
 */
export function cached(name, fill) {
  const folder = join(cacheRoot, name);
  const stamp = join(folder, ".complete");
  if (!existsSync(stamp)) {
    console.error(`Setting up ${name} in ${cacheRoot}`);
    rmSync(folder, { recursive: true, force: true });
    mkdirSync(cacheRoot, { recursive: true });
    fill(folder);
    writeFileSync(stamp, "");
  }
  return folder;
}

/**
 * An environment of conda-forge packages.
 * @param {string} name Must change when the packages do.
 * @param {string[]} packages
 * @param {string} [alternative] What the user can do instead of installing conda.
 */
export function condaEnvironment(name, packages, alternative = "") {
  return cached(name, (folder) => {
    const conda = ["micromamba", "mamba", "conda"].find((program) => which(program));
    if (!conda) {
      fail(
        `This command needs ${packages.join(", ")}. Install micromamba, mamba or conda and run it ` +
          `again: it then gets them from conda-forge. ${alternative}`,
      );
    }
    const channel = ["--override-channels", "-c", "conda-forge"];
    setUp(conda, ["create", "-y", "-q", "-p", folder, ...channel, ...packages]);
  });
}
