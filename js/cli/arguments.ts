import { existsSync } from "node:fs";
import { parseArgs } from "node:util";
import type { Command } from "./command.js";
import { COMMANDS, loadAll, loadDefault } from "./commands/index.js";
import { UsageError } from "./failure.js";
import { flag, type OptionsOf, type OptionSpecs } from "./options.js";

const ALWAYS: OptionSpecs = { help: { ...flag, short: "h" }, version: { ...flag, short: "v" } };

type Options = OptionsOf<OptionSpecs>;

export interface Arguments {
  command: Command | "help" | "version";
  operands: string[];
  options: Options;
}

const tokensOf = (args: string[], options: OptionSpecs) =>
  // Strict parsing would refuse a value that starts with a dash, as the slice -:0,1 does.
  parseArgs({ args, options, strict: false, tokens: true });

/**
 * An option may come before its command, so its name means the same in all that have it. Usually
 * the first word's command has all that are given, and the others need not be loaded.
 */
async function optionsFor(args: string[]): Promise<OptionSpecs> {
  const [first = ""] = args;
  const likely = await (Object.hasOwn(COMMANDS, first) ? COMMANDS[first]! : loadDefault)();
  const own = { ...ALWAYS, ...likely.options };
  const { tokens } = tokensOf(args, own);
  if (tokens.every((token) => token.kind !== "option" || Object.hasOwn(own, token.name)))
    return own;
  return (await loadAll()).reduce((all, [, { options }]) => ({ ...all, ...options }), own);
}

async function parseOptions(args: string[]): Promise<{ options: Options; positionals: string[] }> {
  const known = await optionsFor(args);
  const { values, positionals, tokens } = tokensOf(args, known);
  for (const token of tokens) {
    if (token.kind !== "option") continue;
    const { name, rawName, value, inlineValue } = token;
    if (!Object.hasOwn(known, name)) throw new UsageError(`unknown option ${rawName}`);
    if (known[name]?.type === "boolean") {
      if (value !== undefined) throw new UsageError(`${rawName} takes no value`);
    } else if (value === undefined || (!inlineValue && value.startsWith("--"))) {
      throw new UsageError(`${rawName} needs a value`);
    }
  }
  return { options: values as Options, positionals };
}

/** A lone word that is too little for its command, and names a file, means that file. */
async function commandNamed(word: string, operandCount: number): Promise<Command | undefined> {
  const command = Object.hasOwn(COMMANDS, word) ? await COMMANDS[word]?.() : undefined;
  const isFile = command && operandCount < command.operands[0] && existsSync(word);
  return isFile ? undefined : command;
}

export async function parseArguments(args: string[]): Promise<Arguments> {
  const { options, positionals } = await parseOptions(args);
  const [first = "", ...rest] = positionals;
  if (options.help || first === "help" || args.length === 0) {
    return { command: "help", operands: [], options };
  }
  if (options.version) return { command: "version", operands: [], options };

  const named = await commandNamed(first, rest.length);
  const command = named ?? (await loadDefault());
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
