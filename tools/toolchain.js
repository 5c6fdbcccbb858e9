// Finds or installs the pinned compilers.
import { mkdirSync } from "node:fs";
import { delimiter, join } from "node:path";
import { cached, condaEnvironment } from "./cache.js";
import { npm } from "./dependencies.js";
import { PROTOBUF_VERSION, protobufSource } from "./protobuf-source.js";
import { output } from "./run.js";

const EMSCRIPTEN_VERSION = "4.0.9";
// Pinned as well, since the committed modules must rebuild byte for byte.
const LLVM_VERSION = "21.1.8";
// conda-forge pairs this Emscripten with Binaryen 117, which lacks options that it passes.
const BINARYEN_VERSION = "123.0.0";

const BUILD_PACKAGES = ["cmake", "ninja", `libprotobuf=${PROTOBUF_VERSION}`];
const BY_HAND = `Or put emcc ${EMSCRIPTEN_VERSION}, protoc ${PROTOBUF_VERSION}, cmake and ninja on PATH.`;

/** @param {string} program @param {string} [version] */
function isOnPath(program, version = "") {
  const printed = output(program, ["--version"]);
  return printed !== "" && (version === "" || printed.split(/\s/).includes(version));
}

/** The conda-forge toolchain. Its clang also builds the fuzzers, and its clang-tidy lints. */
export function pinnedToolchain() {
  const llvm = ["clang", "clang-tools"].map((name) => `${name}=${LLVM_VERSION}`);
  const packages = [`emscripten=${EMSCRIPTEN_VERSION}`, ...llvm, "simde=0.8.2", ...BUILD_PACKAGES];
  return condaEnvironment(`emscripten-${EMSCRIPTEN_VERSION}`, packages, BY_HAND);
}

/** PATH with emcc, protoc, cmake and ninja on it. */
function compilerPath() {
  const path = process.env.PATH ?? "";
  // CI compares modules byte for byte, so it never takes an emcc that may use another LLVM.
  if (process.env.CI || !isOnPath("emcc", EMSCRIPTEN_VERSION)) {
    return join(pinnedToolchain(), "bin") + delimiter + path;
  }
  if (isOnPath("protoc", PROTOBUF_VERSION) && isOnPath("cmake") && isOnPath("ninja")) return path;
  const tools = condaEnvironment(`protoc-${PROTOBUF_VERSION}`, BUILD_PACKAGES, BY_HAND);
  return join(tools, "bin") + delimiter + path;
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
    ...process.env,
    PATH: compilerPath(),
    EM_BINARYEN_ROOT: binaryen(),
    PROTOBUF_SOURCE_DIR: protobufSource(),
  };
}
