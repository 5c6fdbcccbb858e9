// Compiles the C++ to the modules in js/generated/.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { writeGenerated } from "./generate.js";
import { root, setUp } from "./run.js";

export const WASM_BUILD = join(root, "build/wasm");

/** @param {NodeJS.ProcessEnv} env From compilerEnvironment. */
export function buildWasm(env) {
  if (!existsSync(join(WASM_BUILD, "build.ninja"))) {
    setUp("emcmake", ["cmake", "-G", "Ninja", "-Wno-deprecated", "-B", WASM_BUILD], { env });
  }
  setUp("cmake", ["--build", WASM_BUILD, "--", "--quiet", "-k", "0"], { env });
  const modules = join(WASM_BUILD, "modules");
  for (const name of readdirSync(modules)) {
    writeGenerated(`js/generated/${name}`, "src/", readFileSync(join(modules, name), "utf8"));
    writeGenerated(
      `js/generated/${name.replace(/js$/, "d.ts")}`,
      "src/",
      "export default function instantiate(settings: object): unknown;\n",
    );
  }
}
