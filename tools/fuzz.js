// `npm run fuzz [-- TARGET... --seconds N]`: builds the C++ natively with AddressSanitizer and
// UBSan, and runs the libFuzzer targets: briefly, as CI does, or each for N seconds.
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { parseArgs } from "node:util";
import { libraryEnvironment } from "./libraries.js";
import { prepare } from "./prepare.js";
import { root, setUp } from "./run.js";
import { runSuites } from "./suites.js";
import { compilerCache, flatc, pinnedToolchain } from "./toolchain.js";

const { values, positionals } = parseArgs({
  options: { seconds: { type: "string" } },
  allowPositionals: true,
});
const build = join(root, "build/fuzz");
const toolchain = pinnedToolchain();
const PATH = join(toolchain, "bin") + delimiter + process.env.PATH;
const cache = compilerCache();
const env = {
  ...cache,
  CMAKE_C_COMPILER_LAUNCHER: cache.EM_COMPILER_WRAPPER,
  CMAKE_CXX_COMPILER_LAUNCHER: cache.EM_COMPILER_WRAPPER,
  PATH,
  CC: "clang",
  CXX: "clang++",
  FLATC: flatc(),
  ...libraryEnvironment(),
};

prepare();
if (!existsSync(join(build, "build.ninja"))) {
  // By default this clang looks among conda's headers first, which would hide our libraries' own.
  const sysroot = `${toolchain}/x86_64-conda-linux-gnu/sysroot`;
  const flags = `--no-default-config --sysroot=${sysroot} -idirafter ${toolchain}/include`;
  const settings = [
    `-DCMAKE_BUILD_RPATH=${toolchain}/lib`,
    `-DCMAKE_EXE_LINKER_FLAGS=-L${toolchain}/lib`,
    `-DCMAKE_C_FLAGS=${flags}`,
    `-DCMAKE_CXX_FLAGS=${flags}`,
  ];
  setUp("cmake", ["-G", "Ninja", "-Wno-deprecated", "-B", build, ...settings], { env });
}
// The target for JSON manifests is JavaScript, so it has nothing to build.
const fuzzers = positionals.filter((name) => name !== "manifests").map((name) => `${name}_fuzzer`);
if (fuzzers.length > 0 || positionals.length === 0)
  setUp("cmake", ["--build", build, "--", "--quiet", ...fuzzers], { env });
runSuites(["tests/fuzz"], {
  FUZZ_BUILD: build,
  FUZZ_SECONDS: values.seconds,
  FUZZ_TARGETS: positionals.join(" "),
  ASAN_SYMBOLIZER_PATH: join(toolchain, "bin/llvm-symbolizer"),
});
