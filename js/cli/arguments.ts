import { existsSync } from "node:fs";
import { parseArgs } from "node:util";
import type { Command } from "./command.js";
import { COMMANDS, DEFAULT_COMMAND } from "./commands/index.js";
import { UsageError } from "./failure.js";
import { flag, type OptionsOf, type OptionSpec, type OptionSpecs } from "./options.js";

/** An option may come before its command, so its name means the same in all that have it. */
const OPTIONS: OptionSpecs = Object.fromEntries<OptionSpec>([
  ["help", { ...flag, short: "h" }],
  ["version", { ...flag, short: "v" }],
  ...Object.values(COMMANDS).flatMap(({ options }) => Object.entries(options)),
]);

type Options = OptionsOf<OptionSpecs>;

export interface Arguments {
  command: Command | "help" | "version";
  operands: string[];
  options: Options;
}

function parseOptions(args: string[]): { options: Options; positionals: string[] } {
  // Strict parsing would refuse a value that starts with a dash, as the slice -:0,1 does.
  const { values, positionals, tokens } = parseArgs({
    args,
    options: OPTIONS,
    strict: false,
    tokens: true,
  });
  for (const token of tokens) {
    if (token.kind !== "option") continue;
    const { name, rawName, value, inlineValue } = token;
    if (!Object.hasOwn(OPTIONS, name)) throw new UsageError(`unknown option ${rawName}`);
    if (OPTIONS[name]?.type === "boolean") {
      if (value !== undefined) throw new UsageError(`${rawName} takes no value`);
    } else if (value === undefined || (!inlineValue && value.startsWith("--"))) {
      throw new UsageError(`${rawName} needs a value`);
    }
  }
  return { options: values as Options, positionals };
}

/** A lone word that is too little for its command, and names a file, means that file. */
function commandNamed(word: string, operandCount: number): Command | undefined {
  const command = Object.hasOwn(COMMANDS, word) ? COMMANDS[word] : undefined;
  const isFile = command && operandCount < command.operands[0] && existsSync(word);
  return isFile ? undefined : command;
}

export function parseArguments(args: string[]): Arguments {
  const { options, positionals } = parseOptions(args);
  const [first = "", ...rest] = positionals;
  if (options.help || first === "help" || args.length === 0) {
    return { command: "help", operands: [], options };
  }
  if (options.version) return { command: "version", operands: [], options };

  const named = commandNamed(first, rest.length);
  const command = named ?? DEFAULT_COMMAND;
  const operands = named ? rest : positionals;
  const { usage } = command;
  const [least, most] = command.operands;
  if (operands.length < least || operands.length > most) {
    throw new UsageError(
      `expected "tensorproto ${usage}", found too ${operands.length < least ? "few" : "many"} arguments`,
    );
  }
  const stray = Object.keys(options).find((name) => !Object.hasOwn(command.options, name));
  if (stray !== undefined) {
    throw new UsageError(`--${stray} does not go with "tensorproto ${usage}"`);
  }
  return { command, operands, options };
}
