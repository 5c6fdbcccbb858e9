// The one table of commands, from which the options and the help derive. Each is loaded when needed.
import type { Command } from "../command.js";

export const COMMANDS: Record<string, () => Promise<Command>> = {
  ls: async () => (await import("./ls.js")).ls,
  show: async () => (await import("./show.js")).show,
  convert: async () => (await import("./convert.js")).convert,
  update: async () => (await import("./update.js")).update,
  diff: async () => (await import("./diff.js")).diff,
  check: async () => (await import("./check.js")).check,
  records: async () => (await import("./records.js")).records,
  scalars: async () => (await import("./scalars.js")).scalars,
  view: async () => (await import("./view.js")).view,
};

export const loadDefault = async (): Promise<Command> => (await import("./look.js")).look;

export function loadAll(): Promise<[name: string, command: Command][]> {
  return Promise.all(Object.entries(COMMANDS).map(async ([name, load]) => [name, await load()]));
}
