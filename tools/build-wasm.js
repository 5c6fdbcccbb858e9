// Compiles the C++ to the modules in js/generated/.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { writeGenerated } from "./generate.js";
import { root, setUp } from "./run.js";

export const WASM_BUILD = join(root, "build/wasm");

/**
 * @param {NodeJS.ProcessEnv} env From compilerEnvironment.
 * @param {string[]} only The modules to build, or none for all.
 */
export function buildWasm(env, only) {
  if (!existsSync(join(WASM_BUILD, "build.ninja"))) {
    setUp("emcmake", ["cmake", "-G", "Ninja", "-Wno-deprecated", "-B", WASM_BUILD], { env });
  }
  const targets = only.map((name) => `${name}_module`);
  // A module that is new since the last build is no target until the build files are made again.
  setUp("cmake", ["--build", WASM_BUILD, "--", "--quiet", "build.ninja"], { env });
  setUp("cmake", ["--build", WASM_BUILD, "--", "--quiet", "-k", "0", ...targets], { env });
  const modules = join(WASM_BUILD, "modules");
  for (const name of only.length > 0 ? only.map((each) => `${each}.js`) : readdirSync(modules)) {
    writeGenerated(`js/generated/${name}`, "src/", readFileSync(join(modules, name), "utf8"));
    writeGenerated(
      `js/generated/${name.replace(/js$/, "d.ts")}`,
      "src/",
      "export default function instantiate(settings: object): unknown;\n",
    );
  }
}
