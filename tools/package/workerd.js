// Makes dist/workerd/. Cloudflare's runtime compiles no WebAssembly while it runs, so in this copy of
// the library each module imports a .wasm file, which arrives compiled.
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { unembed } from "../embed.js";
import { filesUnder, root } from "../run.js";
import { isLibrary } from "./entries.js";

const dist = join(root, "dist");
const target = join(dist, "workerd");

export async function writeWorkerd() {
  const { unpack } = await import(pathToFileURL(join(dist, "runtime/embedded.js")).href);
  rmSync(target, { recursive: true, force: true });
  for (const path of filesUnder("dist", ".js").filter(isLibrary)) {
    const text = readFileSync(join(dist, path), "utf8");
    const wasmPath = join(target, path.replace(/js$/, "wasm"));
    const module = unembed(text, basename(wasmPath));
    mkdirSync(dirname(wasmPath), { recursive: true });
    writeFileSync(join(target, path), module?.text ?? text);
    if (module) writeFileSync(wasmPath, unpack(...module.packed));
  }
}
