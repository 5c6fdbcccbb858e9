import { randomUUID } from "node:crypto";
import { rmSync } from "node:fs";
import { chmod, realpath, rename, stat, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** Writes beside `path` and renames, so that a failure or an interrupt leaves what was there. */
export async function writeWhole(path: string, data: string | Uint8Array): Promise<void> {
  const existing = await stat(path).catch(() => undefined);
  // A device or a pipe must not be replaced.
  if (existing && !existing.isFile()) return writeFile(path, data);

  const target = existing ? await realpath(path) : path;
  const draft = join(dirname(target), `.tensorproto-${randomUUID()}.tmp`);
  const discard = (): void => rmSync(draft, { force: true });
  const interrupt = (signal: NodeJS.Signals): void => {
    discard();
    process.kill(process.pid, signal);
  };
  for (const signal of SIGNALS) process.once(signal, interrupt);
  try {
    await writeFile(draft, data, { flag: "wx", mode: existing?.mode, flush: true });
    if (existing) await chmod(draft, existing.mode);
    await rename(draft, target);
  } catch (error) {
    discard();
    throw error;
  } finally {
    for (const signal of SIGNALS) process.off(signal, interrupt);
  }
}
