import { packageVersion } from "./version.js";

const args = process.argv.slice(2);

// The version alone needs none of the other code.
if (args.length === 1 && args[0] === "--version") process.stdout.write(`${packageVersion()}\n`);
else void import("./run.js").then(({ runCommand }) => runCommand(args));
