// Makes dist/cjs/. Node and bundlers give `require` the ES modules, so that there is one copy of every
// class, and take only the declarations from here. The code is for loaders that have no ES modules,
// such as Jest's. It holds its dependencies, since some of those are only ES modules too.
import { cpSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { build, transform } from "esbuild";
import { fail, filesUnder, root } from "../run.js";
import { ENTRY_FILES, isLibrary, manifest } from "./entries.js";

const dist = join(root, "dist");
const target = join(dist, "cjs");

/** @param {string[]} inputs The paths of all that was bundled. */
function licencesOf(inputs) {
  const folders = inputs.flatMap(
    (path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? [],
  );
  const sections = [...new Set(folders)].sort().map((folder) => {
    const read = (/** @type {string} */ file) => readFileSync(join(root, folder, file), "utf8");
    const { name, license } = JSON.parse(read("package.json"));
    const texts = readdirSync(join(root, folder))
      .filter((file) => /^licen[cs]e/i.test(file))
      .map(read);
    if (!license && texts.length === 0) fail(`${name} states no licence.`);
    return [`## ${name} (${license})`, ...texts].join("\n\n");
  });
  return `# Licences of what this folder bundles\n\n${sections.join("\n\n")}\n`;
}

/** @type {import("esbuild").Plugin} Protobuf-ES looks on globalThis, where nothing can be injected. */
const injectIntoProtobuf = {
  name: "inject-into-protobuf",
  setup(bundler) {
    bundler.onLoad({ filter: /@bufbuild.*text-encoding\.js$/ }, ({ path }) => ({
      contents: readFileSync(path, "utf8").replace(
        "= globalThis;",
        "= { TextDecoder, TextEncoder };",
      ),
    }));
  },
};

export async function writeCommonJs() {
  rmSync(target, { recursive: true, force: true });
  for (const path of filesUnder("dist", ".d.ts").filter(isLibrary))
    cpSync(join(dist, path), join(target, path));
  // Only as ES modules does esbuild put what entry points share in chunks, so the format changes after.
  const { outputFiles, metafile } = await build({
    absWorkingDir: root,
    entryPoints: ENTRY_FILES.map((path) => join(dist, path)),
    outbase: dist,
    outdir: target,
    bundle: true,
    splitting: true,
    format: "esm",
    external: ["node:*", ...Object.keys(manifest.peerDependencies ?? {})],
    inject: [join(import.meta.dirname, "web-globals.js")],
    plugins: [injectIntoProtobuf],
    metafile: true,
    write: false,
  });
  for (const { path, text } of outputFiles) {
    const { code } = await transform(text, {
      format: "cjs",
      supported: { "dynamic-import": false },
      minifyWhitespace: true,
    });
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, code);
  }
  writeFileSync(join(target, "package.json"), '{ "type": "commonjs" }\n');
  writeFileSync(join(target, "licenses.md"), licencesOf(Object.keys(metafile.inputs)));
}
