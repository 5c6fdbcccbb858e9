// `npm test`: builds what has changed and runs every suite that has no command of its own, or those
// under the paths given. CI builds everything. Elsewhere it does what it can without compilers or a browser.
import { canHaveChromium, installChromium, needsBrowser } from "./chromium.js";
import { areModulesCurrent } from "./digest.js";
import { prepare } from "./prepare.js";
import { runSuites, suitesIn } from "./suites.js";
import { canCompile } from "./toolchain.js";

const SEPARATE = suitesIn(
  ["tensorflow", "runtimes", "large", "fuzz"].map((name) => `tests/${name}`),
);
const isStrict = Boolean(process.env.CI);
const paths = process.argv.slice(2);

/** @type {string[]} */
const notes = [];
process.on("exit", () => notes.forEach((note) => console.error(`\n${note}`)));

if (!isStrict && areModulesCurrent()) {
  prepare();
} else if (isStrict || canCompile()) {
  await import("./build.js");
} else {
  prepare();
  notes.push(
    "The modules were not rebuilt, as there is neither conda nor emcc: the suites ran on the " +
      "committed ones, without any change to src/ or proto/.",
  );
}

let suites =
  paths.length > 0
    ? suitesIn(paths)
    : suitesIn(["tests"]).filter((path) => !SEPARATE.includes(path));
const inBrowser = suites.filter(needsBrowser);
if (inBrowser.length > 0 && (isStrict || canHaveChromium())) {
  installChromium();
} else if (inBrowser.length > 0) {
  suites = suites.filter((path) => !inBrowser.includes(path));
  const heading =
    "These suites were left out, as they need Chrome or Chromium (see CHROMIUM_PATH):";
  notes.push([heading, ...inBrowser].join("\n  "));
}
runSuites(suites);
