// `node tools/build-modules.js [MODULE...]`: the generated files, with all modules or those named.
import { buildWasm } from "./build-wasm.js";
import { installDependencies } from "./dependencies.js";
import { generateMessages } from "./generate-messages.js";
import { generateNotices } from "./notices.js";
import { compilerEnvironment } from "./toolchain.js";
import { generateFromHeaders } from "./typescript/headers.js";
import { generateTables } from "./typescript/tables.js";

installDependencies();
const env = compilerEnvironment();
generateTables();
generateFromHeaders();
generateNotices(env);
generateMessages(env);
const isRunDirectly = process.argv[1] === import.meta.filename;
buildWasm(env, isRunDirectly ? process.argv.slice(2) : []);
