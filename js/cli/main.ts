#!/usr/bin/env node
import { createRequire } from "node:module";
import { TensorProtoError } from "../index.js";
import { parseArguments } from "./arguments.js";
import { Failure, UsageError } from "./failure.js";
import { HELP } from "./help.js";
import { complain, flush, print, watchOutput } from "./terminal.js";

let troubleStatus = 1;

/** Gives the exit status. */
async function run(args: string[]): Promise<number> {
  const { command, operands, options } = parseArguments(args);
  if (typeof command !== "string") {
    troubleStatus = command.troubleStatus ?? troubleStatus;
    return command.run(operands, options);
  }
  const { version } = createRequire(import.meta.url)("../../package.json") as { version: string };
  await print(command === "help" ? HELP : version);
  return 0;
}

watchOutput();
try {
  process.exitCode = await run(process.argv.slice(2));
} catch (error) {
  const isUsage = error instanceof UsageError;
  process.exitCode = isUsage ? 2 : troubleStatus;
  if (error instanceof Failure || error instanceof TensorProtoError) {
    await complain(error.message + (isUsage ? " (see --help)" : ""));
  } else {
    console.error(error);
  }
}
await flush();
