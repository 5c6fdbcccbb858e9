import { defineConfig } from "vite";

export default defineConfig({
  // Relative paths, so that the page works from any folder of any host.
  base: "./",
  logLevel: "warn",
  worker: { format: "es" },
  build: {
    outDir: "../dist/web",
    emptyOutDir: true,
    // The content security policy allows no data: URLs.
    assetsInlineLimit: 0,
    modulePreload: { polyfill: false },
    license: { fileName: "licenses.md" },
  },
});
