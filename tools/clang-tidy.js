// Runs clang-tidy on each file as Emscripten compiles it or, for the fuzzers, as clang does. A file
// that has passed is not checked again until it, or something that it includes, changes.
import { execFile } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { cacheRoot } from "./cache.js";
import { withImports } from "./imports.js";
import { fetchLibraries, PROTOBUF_VERSION } from "./libraries.js";
import { fail, output, projectFiles, root, setUp } from "./run.js";
import { flatc, pinnedToolchain, TOOLCHAIN_KEY } from "./toolchain.js";

const PASSED = join(cacheRoot, `tidy-${TOOLCHAIN_KEY}-protobuf-${PROTOBUF_VERSION}`);
const GENERATED = "build/tidy";
const TFLITE_SCHEMA = "src/formats/tflite/model.fbs";
const FLATC_FLAGS = ["--cpp", "--scoped-enums", "--reflect-types", "--no-warnings"];
const FLAGS = ["-std=c++20", "-fno-exceptions", "-DNDEBUG", "-Isrc", "-isystem", GENERATED];

/**
 * The file whose existence says that `file`, as it is now, has passed.
 * @param {string} file
 * @param {string[]} protos
 */
function markOf(file, protos) {
  const read = (/** @type {string} */ path) =>
    `${path}\0${readFileSync(join(root, path), "utf8")}\0`;
  const sources = withImports(file).map(read).join("");
  const schemas = [
    ...(sources.includes(".pb.h") ? protos : []),
    ...(sources.includes("_generated.h") ? [TFLITE_SCHEMA] : []),
  ];
  const settings = [".clang-tidy", ...schemas].map(read).join("");
  return join(PASSED, createHash("sha256").update(`${FLAGS}${settings}${sources}`).digest("hex"));
}

/** @param {string} program @param {string[]} args @returns {Promise<boolean>} */
function passes(program, args) {
  return new Promise((resolve) => {
    execFile(program, args, { cwd: root }, (error, printed) => {
      process.stdout.write(printed);
      resolve(!error);
    });
  });
}

/** @param {string[]} files */
export async function clangTidy(files) {
  const protos = projectFiles("proto/*.proto");
  const queue = files
    .map((file) => ({ file, mark: markOf(file, protos) }))
    .filter(({ mark }) => !existsSync(mark));
  if (queue.length === 0) return;

  const bin = join(pinnedToolchain(), "bin");
  for (const folder of [PASSED, join(root, GENERATED)]) mkdirSync(folder, { recursive: true });
  setUp(join(bin, "protoc"), [`--cpp_out=lite:${GENERATED}`, "--proto_path=proto", ...protos]);
  setUp(flatc(), [...FLATC_FLAGS, "-o", `${GENERATED}/tflite`, TFLITE_SCHEMA]);
  const headers = fetchLibraries().map(({ folder, include }) => join(folder, include));
  const flags = [...FLAGS, ...["cmake/config", ...headers].flatMap((path) => ["-isystem", path])];
  const wasm = output(join(bin, "em++"), ["-msimd128", "--cflags"]).trim().split(" ");
  /** @type {string[]} */
  const failed = [];
  const work = async () => {
    for (let next = queue.pop(); next; next = queue.pop()) {
      const args = [
        "--quiet",
        next.file,
        "--",
        ...flags,
        ...(next.file.startsWith("src/") ? wasm : []),
      ];
      if (await passes(join(bin, "clang-tidy"), args)) writeFileSync(next.mark, "");
      else failed.push(next.file);
    }
  };
  await Promise.all(Array.from({ length: availableParallelism() }, work));
  if (failed.length > 0) fail(`clang-tidy failed on ${failed.join(", ")}`);
}
