// `node tools/build-modules.js [MODULE...]`: the generated files, with all modules or those named.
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
const isRunDirectly = process.argv[1] === import.meta.filename;
buildWasm(env, isRunDirectly ? process.argv.slice(2) : []);
