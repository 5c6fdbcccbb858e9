// `node tools/build-modules.js [--names] [MODULE...]`: the generated files, with all modules or those
// named. With --names the modules keep the names of their functions, for a profile.
import { parseArgs } from "node:util";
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
const { values, positionals } = parseArgs({
  args: isRunDirectly ? process.argv.slice(2) : [],
  options: { names: { type: "boolean", default: false } },
  allowPositionals: true,
});
await buildWasm(env, { only: positionals, keepsNames: values.names });
