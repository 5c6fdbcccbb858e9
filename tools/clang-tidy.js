// Runs clang-tidy on each file as Emscripten compiles it or, for the fuzzers, as clang does.
import { execFile } from "node:child_process";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { WASM_BUILD } from "./build-wasm.js";
import { protobufSource } from "./protobuf-source.js";
import { fail, output, root } from "./run.js";
import { pinnedToolchain } from "./toolchain.js";

/** @param {string[]} files */
export async function clangTidy(files) {
  const bin = join(pinnedToolchain(), "bin");
  const shared = ["-std=c++20", "-fno-exceptions", "-DNDEBUG", "-Isrc"];
  for (const folder of [join(WASM_BUILD, "generated"), join(protobufSource(), "src")]) {
    shared.push("-isystem", folder);
  }
  const wasm = output(join(bin, "em++"), ["-msimd128", "--cflags"]).trim().split(" ");
  const queue = [...files];
  /** @type {string[]} */
  const failed = [];
  const work = async () => {
    for (let file; (file = queue.pop());) {
      const args = ["--quiet", file, "--", ...shared, ...(file.startsWith("src/") ? wasm : [])];
      /** @type {{ error: unknown, stdout: string }} */
      const { error, stdout } = await new Promise((resolve) => {
        execFile(join(bin, "clang-tidy"), args, { cwd: root }, (error, stdout) =>
          resolve({ error, stdout }),
        );
      });
      process.stdout.write(stdout);
      if (error) failed.push(file);
    }
  };
  await Promise.all(Array.from({ length: availableParallelism() }, work));
  if (failed.length > 0) fail(`clang-tidy failed on ${failed.join(", ")}`);
}
