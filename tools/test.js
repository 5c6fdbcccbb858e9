// `npm test`: builds from the C++ and runs every suite that has no command of its own, or those
// under the paths given.
import "./build.js";
import { installChromium } from "./chromium.js";
import { runSuites } from "./suites.js";

const SEPARATE = ["tensorflow", "runtimes", "large", "fuzz"];
const paths = process.argv.slice(2);

installChromium();
runSuites(paths.length > 0 ? paths : ["tests", ...SEPARATE.map((name) => `:!tests/${name}`)]);
