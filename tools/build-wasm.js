// Compiles the C++ to the modules in js/generated/.
import { existsSync, readFileSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import { embed, loadReader } from "./embed.js";
import { writeGenerated } from "./generate.js";
import { root, setUp } from "./run.js";
import { declareModule } from "./typescript/bindings.js";

const WASM_BUILD = join(root, "build/wasm");

function moduleNames() {
  const table = readFileSync(join(root, "cmake/modules.cmake"), "utf8");
  return table.match(/(?<=^add_wasm_module\()\w+/gm) ?? [];
}

/**
 * @param {NodeJS.ProcessEnv} env From compilerEnvironment.
 * @param {{ only: string[], keepsNames: boolean }} choice `only` has the modules to build, or none for all.
 */
export async function buildWasm(env, { only, keepsNames }) {
  const setting = `FUNCTION_NAMES:BOOL=${keepsNames ? "ON" : "OFF"}`;
  const isConfigured =
    existsSync(join(WASM_BUILD, "build.ninja")) &&
    readFileSync(join(WASM_BUILD, "CMakeCache.txt"), "utf8").includes(setting);
  if (!isConfigured) {
    setUp(
      "emcmake",
      ["cmake", "-G", "Ninja", "-Wno-deprecated", `-D${setting}`, "-B", WASM_BUILD],
      { env },
    );
  }
  const targets = only.map((name) => `${name}_module`);
  // A module that is new since the last build is no target until the build files are made again.
  setUp("cmake", ["--build", WASM_BUILD, "--", "--quiet", "build.ninja"], { env });
  setUp("cmake", ["--build", WASM_BUILD, "--", "--quiet", "-k", "0", ...targets], { env });
  const reader = await loadReader(await import("esbuild"));
  for (const name of only.length > 0 ? only : moduleNames()) {
    const built = join(WASM_BUILD, "modules", name);
    const module = embed(readFileSync(`${built}.wasm`), reader);
    const sources = readFileSync(`${built}.sources`, "utf8")
      .split(";")
      .map((path) => relative(root, resolve(root, path)));
    writeGenerated(`js/generated/${name}.js`, "src/", module);
    writeGenerated(`js/generated/${name}.d.ts`, "src/", declareModule(sources));
  }
}
