// Writes the Protobuf-ES schemas of everything under proto/ to js/messages/generated/.
import { mkdirSync, readFileSync, rmSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { writeGenerated } from "./generate.js";
import { fail, filesUnder, root, setUp, which } from "./run.js";

const TARGET = "js/messages/generated";
const SCRATCH = "build/messages";
const PLUGIN = join(root, "node_modules/@bufbuild/protoc-gen-es/bin/protoc-gen-es");

/** @param {NodeJS.ProcessEnv} env From compilerEnvironment. */
export function generateMessages(env) {
  const protoc = which("protoc", env.PATH) ?? fail("protoc is not on PATH.");
  rmSync(join(root, SCRATCH), { recursive: true, force: true });
  mkdirSync(join(root, SCRATCH), { recursive: true });
  setUp(
    protoc,
    [
      `--plugin=protoc-gen-es=${PLUGIN}`,
      `--es_out=target=ts,import_extension=js:${SCRATCH}`,
      "--proto_path=proto",
      ...filesUnder("proto", ".proto"),
    ],
    // The plugin runs on the first Node on PATH, which must not be the toolchain's own.
    { env: { ...env, PATH: dirname(process.execPath) + delimiter + env.PATH } },
  );

  const made = filesUnder(SCRATCH, ".ts");
  for (const path of made) {
    writeGenerated(join(TARGET, path), "proto/", readFileSync(join(root, SCRATCH, path), "utf8"));
  }
  for (const path of filesUnder(TARGET, ".ts")) {
    if (!made.includes(path)) rmSync(join(root, TARGET, path));
  }
}
