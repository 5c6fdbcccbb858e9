import { parseArgs } from "node:util";
import type { EntryFilter } from "../files/index.js";
import { UsageError } from "./failure.js";

const text = { type: "string" } as const;
const flag = { type: "boolean" } as const;

const OPTIONS = {
  help: { ...flag, short: "h" },
  version: { ...flag, short: "v" },
  json: flag,
  format: text,
  slice: text,
  full: flag,
  source: text,
  record: text,
  step: text,
  index: text,
  function: text,
  "meta-graph": text,
  signature: text,
  to: text,
  output: { ...text, short: "o" },
  storage: text,
  dtype: text,
  rtol: text,
  atol: text,
  port: text,
  "no-open": flag,
} as const;

type OptionName = keyof typeof OPTIONS;
export type Options = {
  [Name in OptionName]?: (typeof OPTIONS)[Name]["type"] extends "string" ? string : boolean;
};

const READING = [
  "format",
  "source",
  "record",
  "step",
  "index",
  "function",
  "meta-graph",
  "signature",
];
const SHOWING = [...READING, "json", "slice", "full"];

/** `auto` is a FILE with no command before it. */
const COMMANDS = {
  auto: { usage: "FILE [NAME]", least: 1, most: 2, options: SHOWING },
  ls: { usage: "ls FILE", least: 1, most: 1, options: [...READING, "json"] },
  show: { usage: "show FILE [NAME]", least: 1, most: 2, options: SHOWING },
  convert: {
    usage: "convert FILE [NAME] OUT",
    least: 1,
    most: 3,
    options: [...READING, "slice", "to", "output", "storage", "dtype"],
  },
  diff: {
    usage: "diff A B [NAME]",
    least: 2,
    most: 3,
    options: [...READING, "json", "slice", "rtol", "atol"],
  },
  view: { usage: "view [FILE]", least: 0, most: 1, options: ["port", "no-open"] },
};

export interface Arguments {
  command: keyof typeof COMMANDS | "help" | "version";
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
    if (OPTIONS[name as OptionName].type === "boolean") {
      if (value !== undefined) throw new UsageError(`${rawName} takes no value`);
    } else if (value === undefined || (!inlineValue && value.startsWith("--"))) {
      throw new UsageError(`${rawName} needs a value`);
    }
  }
  return { options: values as Options, positionals };
}

export function parseArguments(args: string[]): Arguments {
  const { options, positionals } = parseOptions(args);
  const [first = ""] = positionals;
  if (options.help || first === "help" || args.length === 0)
    return { command: "help", operands: [], options };
  if (options.version) return { command: "version", operands: [], options };

  const isCommand = first !== "auto" && Object.hasOwn(COMMANDS, first);
  const command = isCommand ? (first as keyof typeof COMMANDS) : "auto";
  const operands = positionals.slice(isCommand ? 1 : 0);
  const { usage, least, most, options: allowed } = COMMANDS[command];
  if (operands.length < least || operands.length > most) {
    throw new UsageError(
      `expected "tensorproto ${usage}", found too ${operands.length < least ? "few" : "many"} arguments`,
    );
  }
  const stray = Object.keys(options).find((name) => !allowed.includes(name));
  if (stray !== undefined)
    throw new UsageError(`--${stray} does not go with "tensorproto ${usage}"`);
  return { command, operands, options };
}

function badValue(name: string, expected: string, found: string): never {
  throw new UsageError(`expected ${expected} after --${name}, found ${JSON.stringify(found)}`);
}

export function integerOption(
  options: Options,
  name: OptionName,
  min = 0,
  max = Number.MAX_SAFE_INTEGER,
): number | undefined {
  const given = options[name];
  if (typeof given !== "string") return undefined;
  const value = /^-?\d+$/.test(given) ? Number(given) : NaN;
  return value >= min && value <= max ? value : badValue(name, "a whole number in range", given);
}

export function toleranceOption(options: Options, name: "rtol" | "atol"): number {
  const { [name]: given = "0" } = options;
  const value = given.trim() === "" ? NaN : Number(given);
  return value >= 0 ? value : badValue(name, "a number of at least 0", given);
}

export function choiceOption<Choice extends string>(
  options: Options,
  name: OptionName,
  choices: readonly Choice[],
): Choice | undefined {
  const given = options[name];
  if (typeof given !== "string") return undefined;
  return (
    choices.find((choice) => choice === given) ??
    badValue(name, `one of ${choices.join(", ")}`, given)
  );
}

/** It has only the keys that were given. */
export function entryFilter(options: Options): EntryFilter {
  const filter = {
    source: options.source,
    record: integerOption(options, "record"),
    step: integerOption(options, "step", Number.MIN_SAFE_INTEGER),
    index: integerOption(options, "index"),
    function: options.function,
    metaGraph: integerOption(options, "meta-graph"),
    signature: options.signature,
  };
  return Object.fromEntries(Object.entries(filter).filter(([, value]) => value !== undefined));
}
