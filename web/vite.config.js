import { appendFileSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { defineConfig } from "vite";
import { root } from "../tools/run.js";

const LICENCES = "licenses.md";

const manifestOf = (folder) => JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));

/** Vite lists the page's libraries but not the worker's, which are the package's dependencies. */
const workerLicences = {
  name: "worker-licences",
  writeBundle({ dir }) {
    for (const name of Object.keys(manifestOf(root).dependencies)) {
      const folder = join(root, "node_modules", name);
      const { version, license } = manifestOf(folder);
      const texts = readdirSync(folder)
        .filter((file) => /^licen[cs]e/i.test(file))
        .map((file) => `\n${readFileSync(join(folder, file), "utf8")}`);
      appendFileSync(
        join(dir, LICENCES),
        `\n## ${name} - ${version} (${license})\n${texts.join("")}`,
      );
    }
  },
};

export default defineConfig({
  // Relative paths, so that the page works from any folder of any host.
  base: "./",
  logLevel: "warn",
  // The package loads its text parser on demand, and the worker always needs it.
  worker: { format: "es", rolldownOptions: { checks: { ineffectiveDynamicImport: false } } },
  plugins: [workerLicences],
  build: {
    outDir: "../dist/web",
    emptyOutDir: true,
    // The content security policy allows no data: URLs.
    assetsInlineLimit: 0,
    modulePreload: { polyfill: false },
    license: { fileName: LICENCES },
  },
});
