// Makes the folders above a file that is about to be written.
import { quote } from "../base/errors.js";
import { requireNode } from "./node.js";
import { writeError } from "./output.js";
import { split } from "./tree.js";

const fileSystem = () => requireNode().getBuiltinModule("node:fs");

export class NewFolders {
  readonly #made: string[] = [];

  /**
   * `path` is absolute. The folders are made one at a time, since Node's option `recursive` never
   * returns where a file system has no new folders at all, as under `/proc`.
   */
  makeFor(path: string): void {
    const folder = split(path)[0].slice(0, -1);
    if (folder === "" || fileSystem().existsSync(folder)) return;
    this.makeFor(folder);
    try {
      fileSystem().mkdirSync(folder);
      this.#made.unshift(folder);
    } catch (cause) {
      // Another process may have made it meanwhile.
      if (!fileSystem().existsSync(folder)) throw writeError(quote(folder), cause);
    }
  }

  /** Removes those of the folders that are empty. */
  remove(): void {
    for (const folder of this.#made.filter((each) => fileSystem().existsSync(each))) {
      if (fileSystem().readdirSync(folder).length === 0) fileSystem().rmdirSync(folder);
    }
  }
}
