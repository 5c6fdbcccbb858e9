// Writes the Protobuf-ES schemas of everything under proto/ to js/messages/generated/.
import { mkdirSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { writeGenerated } from "./generate.js";
import { fail, root, setUp, which } from "./run.js";

const TARGET = "js/messages/generated";
const SCRATCH = join(root, "build/messages");
const PLUGIN = join(root, "node_modules/@bufbuild/protoc-gen-es/bin/protoc-gen-es");

/** @param {string} folder @param {string} extension */
function filesUnder(folder, extension) {
  const paths = readdirSync(folder, { recursive: true, encoding: "utf8" });
  return paths.filter((path) => path.endsWith(extension)).sort();
}

/** @param {NodeJS.ProcessEnv} env From compilerEnvironment. */
export function generateMessages(env) {
  const protoc = which("protoc", env.PATH) ?? fail("protoc is not on PATH.");
  rmSync(SCRATCH, { recursive: true, force: true });
  mkdirSync(SCRATCH, { recursive: true });
  setUp(
    protoc,
    [
      `--plugin=protoc-gen-es=${PLUGIN}`,
      `--es_out=target=ts,import_extension=js:${SCRATCH}`,
      "--proto_path=proto",
      ...filesUnder(join(root, "proto"), ".proto"),
    ],
    // The plugin runs on the first Node on PATH, which must not be the toolchain's own.
    { env: { ...env, PATH: dirname(process.execPath) + delimiter + env.PATH } },
  );

  const made = filesUnder(SCRATCH, ".ts");
  for (const path of made) {
    writeGenerated(join(TARGET, path), "proto/", readFileSync(join(SCRATCH, path), "utf8"));
  }
  for (const path of filesUnder(join(root, TARGET), ".ts")) {
    if (!made.includes(path)) rmSync(join(root, TARGET, path));
  }
}
