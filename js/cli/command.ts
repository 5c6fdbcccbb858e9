import type { OptionsOf, OptionSpecs } from "./options.js";

export interface Command<Specs extends OptionSpecs = OptionSpecs> {
  /** What follows `tensorproto`. */
  usage: string;
  /** What it does, in a few words. */
  summary: string;
  /** The least and the most operands that it takes. */
  operands: [least: number, most: number];
  options: Specs;
  /** The lines about its own options in `--help`. */
  help?: string;
  /** Its exit status after a bad file, where that is not 1. */
  troubleStatus?: number;
  /** Gives the exit status. */
  run(operands: string[], options: OptionsOf<Specs>): Promise<number>;
}

/** Types `run`'s options from `options`. */
export function defineCommand<const Specs extends OptionSpecs>(command: Command<Specs>): Command {
  return command;
}
