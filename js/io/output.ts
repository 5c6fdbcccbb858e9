// Where bytes are written. A file appears whole or not at all: it is written beside its place and
// then renamed, so a failure or an interrupt leaves what was there.
import type { FileHandle } from "node:fs/promises";
import { quote, TensorProtoError, unexpected } from "../base/errors.js";
import { checkString, isBytes } from "../base/check.js";
import type { Bytes } from "../base/types.js";
import { atExit } from "./at-exit.js";
import { absolutePath, requireNode } from "./node.js";
import { split } from "./tree.js";

/** In Node, a path or a `file:` URL. Anywhere, a stream. */
export type WriteTarget = string | URL | WritableStream<Uint8Array>;

/** Each call is awaited before the next. After any failure, the caller aborts. */
export interface Sink {
  /** A stream's reader may keep `bytes`, so they must not be used again. */
  write(bytes: Uint8Array): Promise<void>;
  /** Replaces bytes that were written before. Only a file can. */
  writeAt?(bytes: Uint8Array, offset: number): Promise<void>;
  /** Does all of `commit` that can fail for want of space. Nothing has been replaced yet. */
  finish(): Promise<void>;
  /** Finishes, if that is still to do, and puts the file in its place. */
  commit(): Promise<void>;
  /** Commits a finished file, but keeps the one that was there until that is decided. */
  replace?(): Replacement;
  /** It never fails, and does nothing after `commit`. */
  abort(reason?: unknown): Promise<void>;
}

export interface Replacement {
  /** Lets go of the old file. */
  confirm: () => void;
  /** Puts the old file back, or removes the new one if there was none. */
  undo: () => void;
}

/** Node writes less than 2 GiB at a time. */
const MAX_WRITE = 1 << 30;

/** Whether it is the target that failed, and not the source that was being copied into it. */
export const isWriteError = (error: unknown): error is TensorProtoError =>
  error instanceof TensorProtoError && error.isOfTarget === true;

export function writeError(name: string, cause: unknown): TensorProtoError {
  if (cause instanceof TensorProtoError) return cause;
  const { message = String(cause) } = Object(cause) as Partial<Error>;
  // A system's error reads "ENOSPC: no space left on device, write", and may name the draft.
  const reason = /^E[A-Z]+: ([^,]*)/.exec(message)?.[1] ?? message;
  return new TensorProtoError("IO_ERROR", `cannot write ${name}: ${reason}`, {
    cause,
    isOfTarget: true,
  });
}

async function guarded<Result>(name: string, work: () => Promise<Result>): Promise<Result> {
  try {
    return await work();
  } catch (cause) {
    throw writeError(name, cause);
  }
}

function streamSink(stream: WritableStream<Uint8Array>): Sink {
  if (stream.locked) unexpected("a stream that has no writer yet", stream);
  const writer = stream.getWriter();
  const name = "to the stream";
  return {
    write: (bytes) => guarded(name, () => writer.write(bytes)),
    finish: () => Promise.resolve(),
    commit: () => guarded(name, () => writer.close()),
    abort: (reason) => writer.abort(reason).catch(() => undefined),
  };
}

async function writeAll(file: FileHandle, bytes: Uint8Array, offset: number | null): Promise<void> {
  for (let at = 0; at < bytes.length;) {
    const size = Math.min(MAX_WRITE, bytes.length - at);
    at += (await file.write(bytes, at, size, offset === null ? null : offset + at)).bytesWritten;
  }
}

/** The old file waits as `aside`, where it stays if it cannot be put back. */
function replaceFile(draft: string, place: string, aside: string): Replacement {
  const fs = requireNode().getBuiltinModule("node:fs");
  const existed = fs.existsSync(place);
  const undo = (): void => {
    if (!existed) return fs.rmSync(place, { force: true });
    try {
      fs.renameSync(aside, place);
    } catch (cause) {
      const message = `cannot put ${quote(place)} back after a failure: it is now ${quote(aside)}`;
      throw new TensorProtoError("IO_ERROR", message, { cause });
    }
  };
  if (existed) fs.renameSync(place, aside);
  try {
    fs.renameSync(draft, place);
  } catch (error) {
    undo();
    throw error;
  }
  return { undo, confirm: () => fs.rmSync(aside, { force: true }) };
}

async function fileSink(path: string, name: string): Promise<Sink> {
  const fs = requireNode().getBuiltinModule("node:fs");
  const existing = fs.statSync(path, { throwIfNoEntry: false });
  if (existing && !existing.isFile()) {
    // A device or a pipe must not be replaced.
    const device = await fs.promises.open(path, "w");
    return {
      write: (bytes) => guarded(name, () => writeAll(device, bytes, null)),
      finish: () => Promise.resolve(),
      commit: () => guarded(name, () => device.close()),
      abort: () => device.close().catch(() => undefined),
    };
  }

  const place = existing ? absolutePath(fs.realpathSync(path)) : path;
  const stem = `${split(place)[0]}.tensorproto-${crypto.randomUUID()}`;
  const draft = `${stem}.tmp`;
  const forget = await atExit(() => fs.rmSync(draft, { force: true }));
  const discard = (): void => {
    fs.rmSync(draft, { force: true });
    forget();
  };
  const file = await fs.promises.open(draft, "wx", existing?.mode).catch((error: unknown) => {
    forget();
    throw error;
  });
  const close = async (): Promise<void> => {
    if (existing) {
      await file.chmod(existing.mode);
      // Otherwise a power cut could lose both the old file and the new.
      await file.sync();
    }
    await file.close();
  };
  let finished: Promise<void> | undefined;
  const finish = (): Promise<void> => (finished ??= guarded(name, close));
  return {
    write: (bytes) => guarded(name, () => writeAll(file, bytes, null)),
    writeAt: (bytes, offset) => guarded(name, () => writeAll(file, bytes, offset)),
    finish,
    commit: () =>
      guarded(name, async () => {
        await finish();
        fs.renameSync(draft, place);
        discard();
      }),
    replace() {
      try {
        const replacement = replaceFile(draft, place, `${stem}.old`);
        discard();
        return replacement;
      } catch (cause) {
        throw writeError(name, cause);
      }
    },
    async abort() {
      await file.close().catch(() => undefined);
      discard();
    },
  };
}

export async function createSink(target: WriteTarget): Promise<Sink> {
  if (typeof target === "string" || target instanceof URL) {
    const path = absolutePath(target);
    const name = quote(String(target));
    return guarded(name, () => fileSink(path, name));
  }
  if (!("getWriter" in Object(target))) unexpected("a path or a WritableStream", target);
  return streamSink(target);
}

/** Commits the files of one model or data set. After a failure, all are as they were. */
export async function commitAll(sinks: readonly Sink[]): Promise<void> {
  for (const sink of sinks) await sink.finish();
  const replaced: Replacement[] = [];
  try {
    // Replacing waits for no event, so no signal comes between two files. The last needs no way back.
    for (const sink of sinks.slice(0, -1)) {
      if (sink.replace) replaced.push(sink.replace());
      else await sink.commit();
    }
    await sinks.at(-1)?.commit();
  } catch (error) {
    for (const { undo } of replaced.reverse()) undo();
    throw error;
  }
  for (const { confirm } of replaced) confirm();
}

/** Writes text, as UTF-8, or bytes to a file that appears whole or not at all. */
export async function writeWhole(
  target: WriteTarget,
  content: string | Bytes | Iterable<string | Bytes> | AsyncIterable<string | Bytes>,
): Promise<void> {
  const pieces = typeof content === "string" || isBytes(content) ? [content] : content;
  const sink = await createSink(target);
  try {
    for await (const piece of pieces) await sink.write(checkString(piece));
    await sink.commit();
  } catch (error) {
    await sink.abort(error);
    throw error;
  }
}
