// Finds or installs the pinned compilers.
import { existsSync, mkdirSync } from "node:fs";
import { delimiter, join } from "node:path";
import { cached, cacheRoot, condaEnvironment, findConda } from "./cache.js";
import { npm } from "./dependencies.js";
import { FLATBUFFERS_VERSION, libraryEnvironment, PROTOBUF_VERSION } from "./libraries.js";
import { output, root, which } from "./run.js";

const EMSCRIPTEN_VERSION = "4.0.9";
// Pinned as well, since the committed modules must rebuild byte for byte.
const LLVM_VERSION = "21.1.8";
// conda-forge pairs this Emscripten with Binaryen 117, which lacks options that it passes.
const BINARYEN_VERSION = "123.0.0";

/** What anything cached from a compiler's work must be kept by. */
export const TOOLCHAIN_KEY = `emscripten-${EMSCRIPTEN_VERSION}-llvm-${LLVM_VERSION}`;
/** A linked module has been through Binaryen too. */
export const LINKER_KEY = `${TOOLCHAIN_KEY}-binaryen-${BINARYEN_VERSION}`;
const TOOLCHAIN_FOLDER = `emscripten-${EMSCRIPTEN_VERSION}`;

const BUILD_PACKAGES = ["cmake", "ninja", `libprotobuf=${PROTOBUF_VERSION}`];
const BY_HAND = `Or put emcc ${EMSCRIPTEN_VERSION}, protoc ${PROTOBUF_VERSION}, flatc ${FLATBUFFERS_VERSION}, cmake and ninja on PATH.`;

/** @param {string} program @param {string} [version] */
function isOnPath(program, version = "") {
  const printed = output(program, ["--version"]);
  return printed !== "" && (version === "" || printed.split(/\s/).includes(version));
}

/** The conda-forge toolchain. Its clang also builds the fuzzers, and its clang-tidy lints. */
export function pinnedToolchain() {
  const llvm = ["clang", "clang-tools"].map((name) => `${name}=${LLVM_VERSION}`);
  const packages = [`emscripten=${EMSCRIPTEN_VERSION}`, ...llvm, "simde=0.8.2", ...BUILD_PACKAGES];
  return condaEnvironment(TOOLCHAIN_FOLDER, packages, { key: TOOLCHAIN_KEY, alternative: BY_HAND });
}

/** Whether the compilers are here or can be fetched. */
export function canCompile() {
  if (findConda() || existsSync(join(cacheRoot, TOOLCHAIN_FOLDER, ".complete"))) return true;
  const hasFlatc = isOnPath("flatc", FLATBUFFERS_VERSION);
  return isOnPath("emcc", EMSCRIPTEN_VERSION) && hasBuildTools() && hasFlatc;
}

function hasBuildTools() {
  return isOnPath("protoc", PROTOBUF_VERSION) && isOnPath("cmake") && isOnPath("ninja");
}

/**
 * Settings with which ccache keeps every object, protobuf's included, for all clones. A user's own
 * settings come first. Without ccache or conda, a build only takes longer.
 * @returns {NodeJS.ProcessEnv}
 */
export function compilerCache() {
  const fromConda = () => findConda() && join(condaEnvironment("ccache", ["ccache"]), "bin/ccache");
  const ccache = which("ccache") ?? fromConda();
  if (!ccache) return process.env;
  return {
    EM_COMPILER_WRAPPER: ccache,
    CCACHE_DIR: join(cacheRoot, `objects-${TOOLCHAIN_KEY}`),
    CCACHE_MAXSIZE: "2G",
    CCACHE_BASEDIR: root,
    CCACHE_NOHASHDIR: "1",
    ...process.env,
  };
}

/** PATH with emcc, protoc, cmake and ninja on it. */
function compilerPath() {
  const path = process.env.PATH ?? "";
  // CI compares modules byte for byte, so it never takes an emcc that may use another LLVM.
  if (process.env.CI || !isOnPath("emcc", EMSCRIPTEN_VERSION)) {
    return join(pinnedToolchain(), "bin") + delimiter + path;
  }
  if (hasBuildTools()) return path;
  const tools = condaEnvironment(`protoc-${PROTOBUF_VERSION}`, BUILD_PACKAGES, {
    alternative: BY_HAND,
  });
  return join(tools, "bin") + delimiter + path;
}

/** The compiler of FlatBuffers schemas. */
export function flatc() {
  const own = isOnPath("flatc", FLATBUFFERS_VERSION) ? which("flatc") : undefined;
  if (own) return own;
  const packages = [`flatbuffers=${FLATBUFFERS_VERSION}`];
  const folder = condaEnvironment(`flatc-${FLATBUFFERS_VERSION}`, packages, {
    alternative: BY_HAND,
  });
  return join(folder, "bin/flatc");
}

function binaryen() {
  const prefix = cached(`binaryen-${BINARYEN_VERSION}`, (folder) => {
    mkdirSync(folder);
    npm(["install", "--prefix", folder, `binaryen@${BINARYEN_VERSION}`]);
  });
  return join(prefix, "node_modules/binaryen");
}

/**
 * The environment for compiling. It may have another Node on PATH, so tests never run in it.
 * @returns {NodeJS.ProcessEnv}
 */
export function compilerEnvironment() {
  return {
    ...compilerCache(),
    PATH: compilerPath(),
    EM_BINARYEN_ROOT: binaryen(),
    FLATC: flatc(),
    ...libraryEnvironment(),
  };
}
