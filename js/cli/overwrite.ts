// Keeps a command from writing over what it reads.
import { type BigIntStats, fstatSync, statSync } from "node:fs";
import { groupFiles } from "../entry/files.js";
import { UsageError } from "./failure.js";
import { isStandardInput, isUrl } from "./input.js";

const [STANDARD_INPUT, STANDARD_OUTPUT] = [0, 1];

/** The same for every path and link to one file. Undefined for anything but a file. */
function identityOf(file: string | number): string | undefined {
  let stats: BigIntStats;
  try {
    stats =
      typeof file === "number"
        ? fstatSync(file, { bigint: true })
        : statSync(file, { bigint: true });
  } catch {
    return undefined;
  }
  return stats.isFile() ? `${stats.dev}:${stats.ino}` : undefined;
}

async function filesOf(operand: string): Promise<(string | number)[]> {
  if (isStandardInput(operand)) return [STANDARD_INPUT];
  if (isUrl(operand) || statSync(operand, { throwIfNoEntry: false })?.isFIFO()) return [];
  // Opening it reports any fault or warning.
  const groups = await groupFiles(operand, { onWarning: () => undefined }).catch(() => []);
  // In a folder that opens as one model, a lone other file may be an earlier output.
  const isOneModel = groups.some(({ isDefault }) => isDefault);
  const own = groups.filter(({ isDefault, files }) => !isOneModel || isDefault || files.length > 1);
  return [operand, ...own.flatMap(({ files, extras }) => [...files, ...extras].map(String))];
}

/** Refuses outputs that are a file of the input, by any path or link. `-` is standard output. */
export async function refuseOverwriting(operand: string, outputs: string[]): Promise<void> {
  const existing = new Map(
    outputs.map((path) => [identityOf(path === "-" ? STANDARD_OUTPUT : path), path]),
  );
  existing.delete(undefined);
  if (existing.size === 0) return;
  for (const file of await filesOf(operand)) {
    const output = existing.get(identityOf(file));
    if (output === undefined) continue;
    const what = output === "-" ? "standard output" : output;
    throw new UsageError(`${what} is the input, or a file of it; choose another output`);
  }
}
