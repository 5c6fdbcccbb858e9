// Makes dist/cjs/. Node and bundlers give `require` the ES modules, so that there is one copy of every
// class, and take only the declarations from here. The code is for loaders that have no ES modules,
// such as Jest's, and for the command, which starts in a third of the time that it would as those.
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { root } from "../run.js";
import { bundle, LIBRARY, TO_WASM } from "./bundle.js";
import { dependenciesBut } from "./entries.js";
import { WEB_STREAMS } from "./web-streams.js";

const outdir = join(root, "dist/cjs");
const command = join(root, "dist/cli/main.js");
const AS_COMMONJS = '{ "type": "commonjs" }\n';

/** Jest cannot load these: hysnappy is only an ES module, and Protobuf-ES needs what jsdom lacks. */
const BUNDLED = ["hysnappy", "@bufbuild/protobuf"];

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

const loaderOf = (/** @type {string} */ file) => `
  import { readFileSync } from "node:fs";
  let compiled;
  const compile = () => (compiled ??= new WebAssembly.Module(readFileSync(__dirname + "/${TO_WASM}/${file}")));`;

function writeCommand() {
  rmSync(dirname(command), { recursive: true, force: true });
  mkdirSync(dirname(command));
  const script = `#!/usr/bin/env node
require("node:module").enableCompileCache?.();
require("../cjs/command.js");
`;
  writeFileSync(command, script, { mode: 0o755 });
  writeFileSync(join(dirname(command), "package.json"), AS_COMMONJS);
}

/**
 * @param {typeof import("esbuild")} esbuild
 * @param {string[]} [nodePaths] Where the npm packages are, if not in the project.
 */
export async function writeCommonJs(esbuild, nodePaths) {
  /** @param {string} text @param {string} path */
  async function finish(text, path) {
    // The command finds the inspector and its own version from where its script lies.
    const toCommand = JSON.stringify(`/${relative(dirname(path), command)}`);
    const url = `require("node:url").pathToFileURL(__dirname + ${toCommand})`;
    const { code } = await esbuild.transform(text.replaceAll("import.meta.url", url), {
      format: "cjs",
      supported: { "dynamic-import": false },
    });
    return code;
  }
  const options = {
    entryPoints: [...LIBRARY, { in: join(root, "js/cli/main.ts"), out: "command" }],
    external: ["node:*", ...dependenciesBut(BUNDLED)],
    inject: ["web-streams.js", "web-text.js"].map((name) => join(import.meta.dirname, name)),
    define: Object.fromEntries(WEB_STREAMS.map((name) => [name, `webStreams.module.${name}`])),
    plugins: [injectIntoProtobuf],
    nodePaths,
  };
  const inputs = await bundle(esbuild, { outdir, options, loaderOf, finish });
  writeFileSync(join(outdir, "package.json"), AS_COMMONJS);
  writeCommand();
  return inputs;
}
