// Gathers the licences of what is compiled into the modules, from the sources that were compiled.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { writeGenerated } from "./generate.js";
import { fetchLibraries } from "./libraries.js";

/** @param {NodeJS.ProcessEnv} env From compilerEnvironment. */
export function generateNotices(env) {
  const emscripten = execFileSync("em-config", ["EMSCRIPTEN_ROOT"], {
    env,
    encoding: "utf8",
  }).trim();
  const ofToolchain = {
    Emscripten: join(emscripten, "LICENSE"),
    musl: join(emscripten, "system/lib/libc/musl/COPYRIGHT"),
    "LLVM's libc++": join(emscripten, "system/lib/libcxx/LICENSE.TXT"),
    "LLVM's libc++abi": join(emscripten, "system/lib/libcxxabi/LICENSE.TXT"),
    "LLVM's compiler-rt": join(emscripten, "system/lib/compiler-rt/LICENSE.TXT"),
  };
  const read = (/** @type {string} */ path) => readFileSync(path, "utf8").trim();
  const sections = [
    ...fetchLibraries().map(({ title, folder, licences }) => [
      title,
      licences.map((file) => read(join(folder, file))).join("\n\n"),
    ]),
    ...Object.entries(ofToolchain).map(([title, path]) => [title, read(path)]),
  ].map(([title, text]) => `\n\n######## ${title}\n\n${text}\n`);
  const heading =
    "\nThe WebAssembly modules contain parts of the projects below. The licences of the npm packages\n" +
    "that are bundled into dist/ are in dist/web/licenses.md.\n";
  writeGenerated("THIRD_PARTY_NOTICES.txt", "the toolchain", heading + sections.join(""));
}
