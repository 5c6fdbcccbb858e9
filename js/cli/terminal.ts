// Everything that the command prints passes through here, so that a file's text stays text.
import { once } from "node:events";
import { clearProgress } from "./progress.js";

/** Control characters but the line feed, and those that reorder or break a line. */
const UNSAFE = /[^\P{Cc}\n]|[\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]/gu;

/** Lines gather up to this length, as a write for each would be most of the work of a listing. */
const BATCH = 1 << 16;

let pending = "";

/** The escapes mean the same inside a string of JSON or of text format. */
export function escapeControls(text: string): string {
  return text.replace(
    UNSAFE,
    (control) => `\\u${control.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

/** For a name or a message, which must not pass for several lines. */
export function oneLine(text: string): string {
  return escapeControls(text).replaceAll("\n", "\\n");
}

/** Writes to standard output as it is, and waits for a slow reader. */
export async function writeRaw(data: string | Uint8Array): Promise<void> {
  if (process.stdout.isTTY) clearProgress();
  if (!process.stdout.write(data)) await once(process.stdout, "drain");
}

export async function flush(): Promise<void> {
  const text = pending;
  pending = "";
  if (text !== "") await writeRaw(text);
}

export async function print(lines: string): Promise<void> {
  pending += `${escapeControls(lines)}\n`;
  if (pending.length >= BATCH || process.stdout.isTTY) await flush();
}

export async function complain(message: string): Promise<void> {
  await flush();
  clearProgress();
  process.stderr.write(`tensorproto: ${oneLine(message)}\n`);
}

/** Ends the command without a word when its reader goes away, as `head` does. */
export function watchOutput(): void {
  process.stdout.on("error", (error: NodeJS.ErrnoException) => {
    clearProgress();
    if (error.code === "EPIPE") process.exit();
    process.stderr.write(`tensorproto: cannot write to standard output: ${error.message}\n`);
    process.exit(2);
  });
  process.stderr.on("error", () => undefined);
}
