// `npm run build`: everything, from the C++ on.
import { buildWasm } from "./build-wasm.js";
import { installDependencies } from "./dependencies.js";
import { generateTables } from "./generate.js";
import { compilerEnvironment } from "./toolchain.js";

installDependencies();
const env = compilerEnvironment();
generateTables();
buildWasm(env);
await import("./build-js.js");
