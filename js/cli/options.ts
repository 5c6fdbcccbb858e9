// The options that several commands share, and the reading of an option's value.
import type { EntryFilter } from "../entry/files.js";
import { UsageError } from "./failure.js";

export interface OptionSpec {
  type: "string" | "boolean";
  short?: string;
  multiple?: true;
}

export type OptionSpecs = Record<string, OptionSpec>;

type ValueOf<Spec> = Spec extends { type: "boolean" }
  ? boolean
  : Spec extends { multiple: true }
    ? string[]
    : string;

export type OptionsOf<Specs> = { [Name in keyof Specs]?: ValueOf<Specs[Name]> };

export const text = { type: "string" } as const;
export const flag = { type: "boolean" } as const;

/** How a file is opened, and which of its tensors are meant. */
export const CHOOSING = {
  format: text,
  "max-bytes": text,
  weights: flag,
  "no-optimizer": flag,
  file: text,
  source: text,
  record: text,
  step: text,
  index: text,
  function: text,
  "meta-graph": text,
  signature: text,
} as const;

export const READING = { ...CHOOSING, slice: text, dequantize: flag } as const;

export type ReadingOptions = OptionsOf<typeof READING>;

type Named<Name extends string> = { [Key in Name]?: string };

function badValue(name: string, expected: string, found: string): never {
  throw new UsageError(`expected ${expected} after --${name}, found ${JSON.stringify(found)}`);
}

export function integerOption<Name extends string>(
  options: Named<NoInfer<Name>>,
  name: Name,
  min = 0,
  max = Number.MAX_SAFE_INTEGER,
): number | undefined {
  const given = options[name];
  if (given === undefined) return undefined;
  const value = /^-?\d+$/.test(given) ? Number(given) : NaN;
  return value >= min && value <= max ? value : badValue(name, "a whole number in range", given);
}

export function toleranceOption<Name extends string>(
  options: Named<NoInfer<Name>>,
  name: Name,
): number {
  const given = options[name] ?? "0";
  const value = given.trim() === "" ? NaN : Number(given);
  return value >= 0 ? value : badValue(name, "a number of at least 0", given);
}

export function choiceOption<Name extends string, Choice extends string>(
  options: Named<NoInfer<Name>>,
  name: Name,
  choices: readonly Choice[],
): Choice | undefined {
  const given = options[name];
  if (given === undefined) return undefined;
  return (
    choices.find((choice) => choice === given) ??
    badValue(name, `one of ${choices.join(", ")}`, given)
  );
}

const SIZE = /^(\d+(?:\.\d+)?(?:e\d+)?) ?(?:([kmgt])(i?))?b?$/i;

/** A number of bytes, such as 1000, 500MB or 4GiB. */
export function sizeOption<Name extends string>(
  options: Named<NoInfer<Name>>,
  name: Name,
): number | undefined {
  const given = options[name];
  if (given === undefined) return undefined;
  const [, number, unit, binary] =
    SIZE.exec(given) ?? badValue(name, "a size such as 500MB", given);
  const power = unit === undefined ? 0 : "kmgt".indexOf(unit.toLowerCase()) + 1;
  return Math.floor(Number(number) * (binary ? 1024 : 1000) ** power);
}

/** It has only the keys that were given. */
export function entryFilter(options: ReadingOptions): EntryFilter {
  const filter = {
    file: options.file,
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
