// `npm run build`: everything, from the C++ on.
import { buildWasm } from "./build-wasm.js";
import { installDependencies } from "./dependencies.js";
import { generateMessages } from "./generate-messages.js";
import { generateTables } from "./generate.js";
import { generateNotices } from "./notices.js";
import { compilerEnvironment } from "./toolchain.js";

installDependencies();
const env = compilerEnvironment();
generateTables();
generateNotices(env);
generateMessages(env);
buildWasm(env);
await import("./build-js.js");
