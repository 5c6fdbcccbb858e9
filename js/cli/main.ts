#!/usr/bin/env node
import { createRequire } from "node:module";
import { TensorProtoError } from "../index.js";
import { type Arguments, integerOption, parseArguments } from "./arguments.js";
import { Failure, UsageError } from "./failure.js";
import { HELP } from "./help.js";
import { Input } from "./input.js";
import { ls } from "./ls.js";
import { show } from "./show.js";
import { complain, flush, print, watchOutput } from "./terminal.js";

/** Runs ls, show, or whichever of them suits the file. */
async function look({ command, operands: [path = "", name], options }: Arguments): Promise<number> {
  return Input.use(path, options, async (input) => {
    const isAboutValues = name !== undefined || options.slice !== undefined || options.full;
    const isShow =
      command === "auto"
        ? isAboutValues || (input.file.metaGraphs.length === 0 && (await input.loneEntry()))
        : command === "show";
    await (isShow ? show(input, name, options) : ls(input, options));
    return input.hasFaults ? 1 : 0;
  });
}

/** Gives the exit status. */
async function run(args: Arguments): Promise<number> {
  const { command, operands, options } = args;
  switch (command) {
    case "help":
      await print(HELP);
      return 0;
    case "version":
      await print(
        (createRequire(import.meta.url)("../../package.json") as { version: string }).version,
      );
      return 0;
    case "convert":
      return (await import("./convert.js")).convert(operands, options);
    case "diff":
      return (await import("./diff.js")).diff(operands, options);
    case "view": {
      const port = integerOption(options, "port", 0, 65535);
      const { view } = await import("./view.js");
      await view(operands[0], { port, open: !options["no-open"] });
      return 0;
    }
    default:
      return look(args);
  }
}

let args: Arguments | undefined;
watchOutput();
try {
  args = parseArguments(process.argv.slice(2));
  process.exitCode = await run(args);
} catch (error) {
  const isUsage = error instanceof UsageError;
  process.exitCode = isUsage || args?.command === "diff" ? 2 : 1;
  if (error instanceof Failure || error instanceof TensorProtoError) {
    await complain(error.message + (isUsage ? " (see --help)" : ""));
  } else {
    console.error(error);
  }
}
await flush();
