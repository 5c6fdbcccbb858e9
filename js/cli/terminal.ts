// Everything that the command prints passes through here, so that a file's text stays text.
import { once } from "node:events";
import { fstatSync, writeFileSync } from "node:fs";
import { clearProgress } from "./progress.js";
import { oneLine } from "../present/words.js";
import { escapeControls } from "../base/errors.js";

const STANDARD_OUTPUT = 1;
/** Lines gather up to this length, as a write for each would be most of the work of a listing. */
const BATCH = 1 << 16;

let pending = "";
let isFile: boolean | undefined;

function failOutput(error: NodeJS.ErrnoException): never {
  clearProgress();
  // The reader has gone away, as `head` does.
  if (error.code === "EPIPE") process.exit();
  process.stderr.write(`tensorproto: cannot write to standard output: ${error.message}\n`);
  process.exit(2);
}

/** Writes to standard output as it is, and waits for a slow reader. */
export async function writeRaw(data: string | Uint8Array): Promise<void> {
  if (process.stdout.isTTY) clearProgress();
  isFile ??= fstatSync(STANDARD_OUTPUT).isFile();
  if (!isFile) {
    if (!process.stdout.write(data)) await once(process.stdout, "drain");
    return;
  }
  try {
    // Node's own stream takes no notice when a full disk lets a file have only a part.
    writeFileSync(STANDARD_OUTPUT, data);
  } catch (error) {
    failOutput(error as Error);
  }
}

export async function flush(): Promise<void> {
  const text = pending;
  pending = "";
  if (text !== "") await writeRaw(text);
}

export async function print(lines: string): Promise<void> {
  pending += `${escapeControls(lines, { keep: "\n" })}\n`;
  if (pending.length >= BATCH || process.stdout.isTTY) await flush();
}

export async function complain(message: string, details: readonly string[] = []): Promise<void> {
  await flush();
  clearProgress();
  process.stderr.write(`tensorproto: ${[message, ...details].map(oneLine).join("\n")}\n`);
}

export function watchOutput(): void {
  process.stdout.on("error", failOutput);
  process.stderr.on("error", () => undefined);
}
