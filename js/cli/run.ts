// Runs one command, and turns its outcome into a message and an exit status.
import { TensorProtoError } from "../entry/index.js";
import { parseArguments } from "./arguments.js";
import { Failure, UsageError } from "./failure.js";
import { complain, flush, print, watchOutput } from "./terminal.js";
import { packageVersion } from "./version.js";

export async function runCommand(args: string[]): Promise<void> {
  let troubleStatus = 1;
  watchOutput();
  try {
    const { command, operands, options } = await parseArguments(args);
    if (command === "version") await print(packageVersion());
    else if (command === "help") await print(await (await import("./help.js")).helpText());
    else {
      troubleStatus = command.troubleStatus ?? troubleStatus;
      process.exitCode = await command.run(operands, options);
    }
  } catch (error) {
    const isUsage = error instanceof UsageError;
    process.exitCode = isUsage ? 2 : troubleStatus;
    if (error instanceof Failure || error instanceof TensorProtoError) {
      const details = error instanceof Failure ? error.details : [];
      await complain(error.message + (isUsage ? " (see --help)" : ""), details);
    } else {
      console.error(error);
    }
  }
  await flush();
}
