// Looks at event files again and again, and reads only what has been appended to them. Watching
// for changes would miss those that other machines make on a shared disk.
import type { Data } from "../io/data.js";
import { DataStream } from "../io/stream.js";
import { Chunks } from "../records/chunks.js";
import { type Piece, type Position, scanChunks } from "../records/scan.js";
import { checkInteger, checkOptions } from "../runtime/check.js";
import { TensorProtoError } from "../runtime/errors.js";
import type { EventFile, LogOptions, Logs } from "./logs.js";

export interface FollowOptions extends LogOptions {
  /** The milliseconds between two looks at the folder. 500 by default. */
  interval?: number;
}

interface Progress {
  /** Of the first record that has not been read. */
  next: Position;
  /** Of the file, at the last look. */
  size: number;
}

export const checkInterval = (options: FollowOptions | undefined): number =>
  checkInteger(checkOptions(options).interval ?? 500, "interval", 1, 2 ** 31 - 1);

function pause(milliseconds: number, signal: AbortSignal | undefined): Promise<void> {
  return new Promise((resolve) => {
    const wake = (): void => {
      clearTimeout(timer);
      signal?.removeEventListener("abort", wake);
      resolve();
    };
    const timer = setTimeout(wake, signal?.aborted ? 0 : milliseconds);
    signal?.addEventListener("abort", wake);
  });
}

/** People delete old runs while a follower looks on. */
function unlessGone(error: unknown): undefined {
  const isGone =
    error instanceof TensorProtoError &&
    (error.code === "NOT_FOUND" || (Object(error.cause) as { code?: string }).code === "ENOENT");
  if (!isGone) throw error;
}

async function* readOn(
  logs: Logs,
  name: string,
  data: Data,
  progress: Progress,
): AsyncGenerator<Piece> {
  const start = progress.next;
  const chunks = new Chunks(new DataStream(data, start.offset), { size: data.size - start.offset });
  try {
    for await (const found of scanChunks(chunks, name, start)) {
      progress.next = found.end ?? progress.next;
      if ("error" in found) logs.report(found);
      else yield found;
    }
  } catch (error) {
    unlessGone(error);
  }
}

/** Never ends by itself. Each piece is valid until the next is asked for. */
export async function* appended(
  logs: Logs,
  interval: number,
): AsyncGenerator<{ file: EventFile; piece: Piece }> {
  const known = new Map<string, Progress>();
  try {
    for (let files = await logs.list(); ; files = (await logs.list().catch(unlessGone)) ?? []) {
      for (const file of files) {
        const data = await file.open().catch(unlessGone);
        if (!data) continue;
        let progress = known.get(file.name);
        // A file that has shrunk is another of the same name.
        if (!progress || data.size < progress.next.offset) {
          progress = { next: { offset: 0, record: 0 }, size: 0 };
        }
        known.set(file.name, progress);
        if (data.size === progress.size) continue;
        progress.size = data.size;
        for await (const piece of readOn(logs, file.name, data, progress)) yield { file, piece };
      }
      await pause(interval, logs.session.signal);
      logs.session.check();
    }
  } finally {
    await logs.session.close();
  }
}
