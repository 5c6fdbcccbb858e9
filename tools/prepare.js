import { readdirSync } from "node:fs";
import { join } from "node:path";
import { installDependencies, modified } from "./dependencies.js";
import { root, setUp } from "./run.js";

/** Brings dist/ up to date from the committed modules. It needs only Node. */
export function prepare() {
  installDependencies();
  const sources = ["js", "web"]
    .filter(modified)
    .flatMap((folder) =>
      readdirSync(join(root, folder), { recursive: true, encoding: "utf8" }).map((path) =>
        join(folder, path),
      ),
    );
  const built = modified("build/dist.stamp");
  if (
    !modified("dist") ||
    ["package-lock.json", ...sources].some((path) => modified(path) > built)
  ) {
    setUp(process.execPath, ["tools/build-js.js"]);
  }
}
