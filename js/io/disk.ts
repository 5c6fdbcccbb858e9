// Node's file system as a tree.
import type * as NodeFs from "node:fs";
import { quote, TensorProtoError } from "../base/errors.js";
import { cutShort, Data, ioError } from "./data.js";
import { absolutePath, requireNode } from "./node.js";
import type { Session } from "./session.js";
import { spool } from "./spool.js";
import { ChunkStream, DataStream, type Stream } from "./stream.js";
import type { Kind, Tree } from "./tree.js";
import { Turns } from "./turns.js";
import { type ReadNow, type Stamp, Version } from "./version.js";
import { naming } from "./faults.js";

const MAX_GAP = 16 << 10;
/** Up to this size, a read takes less time than handing it to another thread. */
const MAX_DIRECT_READ = 64 << 10;
/** Direct reads let timers and signals run at least this often, in milliseconds. */
const MAX_BUSY_TIME = 10;
/** A file's time moves in ticks of up to this many milliseconds. */
const CLOCK_TICK = 11;
const ABSENT = /^(ENOENT|ENOTDIR|ENAMETOOLONG|ELOOP)$/;

/** A descriptor is held only for the length of a read, so this is the most that are ever open. */
const descriptors = /* @__PURE__ */ new Turns(16);
let lastPause = 0;

/** A file that was renamed over another has a new inode, whatever its time. */
const stampOf = ({ size, mtimeMs, ino }: NodeFs.Stats): Stamp => ({
  size,
  mark: `${ino} ${mtimeMs}`,
});

function unlessAbsent<Result>(path: string, look: () => Result): Result | undefined {
  try {
    return look();
  } catch (cause) {
    if (ABSENT.test(String((cause as { code: unknown }).code))) return undefined;
    throw ioError(path, cause);
  }
}

export class DiskTree implements Tree {
  readonly #fs = requireNode().getBuiltinModule("node:fs");
  readonly #timers = requireNode().getBuiltinModule("node:timers/promises");
  readonly #pipes = new Map<string, Promise<Data>>();

  constructor(readonly session: Session) {}

  kindOf(path: string): Promise<Kind | undefined> {
    const stats = unlessAbsent(path, () => this.#fs.statSync(path, { throwIfNoEntry: false }));
    if (!stats) return Promise.resolve(undefined);
    return Promise.resolve(stats.isDirectory() ? "folder" : stats.isFile() ? "file" : "pipe");
  }

  list(folder: string): string[] {
    return unlessAbsent(folder, () => this.#fs.readdirSync(folder)) ?? [];
  }

  sourceOf(path: string): string {
    return path;
  }

  identityOf(folder: string): string {
    return absolutePath(unlessAbsent(folder, () => this.#fs.realpathSync.native(folder)) ?? folder);
  }

  markOf(path: string): string | undefined {
    const stats = unlessAbsent(path, () => this.#fs.statSync(path));
    // A second write within the tick of the first would leave the file's time as it is.
    if (!stats || Math.abs(Date.now() - stats.mtimeMs) < CLOCK_TICK) return undefined;
    return `${stats.size} ${stampOf(stats).mark}`;
  }

  async stream(path: string): Promise<Stream> {
    const isPipe = (await this.kindOf(path)) === "pipe";
    return isPipe ? this.#streamPipe(path) : new DataStream(await this.open(path));
  }

  async open(path: string): Promise<Data> {
    const kind = await this.kindOf(path);
    if (kind === undefined)
      throw naming(path, new TensorProtoError("NOT_FOUND", `there is no ${quote(path)}`));
    if (kind === "pipe") {
      const data = this.#pipes.get(path) ?? spool(this.session, path, this.#streamPipe(path));
      this.#pipes.set(path, data);
      return data;
    }
    try {
      return await this.#openFile(path);
    } catch (cause) {
      throw ioError(path, cause);
    }
  }

  #streamPipe(path: string): ChunkStream {
    return new ChunkStream(this.session, path, this.#fs.createReadStream(path));
  }

  async #openFile(path: string): Promise<Data> {
    // A second write within the tick of the first would leave the file's time as it is.
    const age = Date.now() - this.#fs.statSync(path).mtimeMs;
    if (Math.abs(age) < CLOCK_TICK) await this.#timers.setTimeout(CLOCK_TICK - age);
    const version = await this.#using(path, (descriptor) =>
      Version.of(path, stampOf(this.#fs.fstatSync(descriptor)), this.#readerOf(descriptor)),
    );
    const fill = (target: Uint8Array, offset: number): Promise<void> =>
      this.#using(path, async (descriptor) => {
        const filled = await this.#read(descriptor, target, offset);
        // This comes after the read, so that a change during it shows too.
        await version.check(stampOf(this.#fs.fstatSync(descriptor)), this.#readerOf(descriptor));
        if (filled < target.length) throw cutShort(path, offset + filled);
      });
    return new Data(this.session, path, version.opened.size, fill, MAX_GAP);
  }

  #using<Result>(path: string, use: (descriptor: number) => Promise<Result>): Promise<Result> {
    return descriptors.take(async () => {
      const descriptor = this.#fs.openSync(path, "r");
      try {
        return await use(descriptor);
      } finally {
        this.#fs.closeSync(descriptor);
      }
    });
  }

  #readerOf(descriptor: number): ReadNow {
    return async (offset, size) => {
      const bytes = new Uint8Array(size);
      return bytes.subarray(0, await this.#read(descriptor, bytes, offset));
    };
  }

  /** Gives the number of bytes, which is less than was asked for only at the end of the file. */
  async #read(descriptor: number, target: Uint8Array, offset: number): Promise<number> {
    const isDirect = target.length <= MAX_DIRECT_READ;
    if (isDirect && Date.now() - lastPause > MAX_BUSY_TIME) {
      await this.#timers.setImmediate();
      lastPause = Date.now();
    }
    let filled = 0;
    while (filled < target.length) {
      const request = [
        descriptor,
        target,
        filled,
        target.length - filled,
        offset + filled,
      ] as const;
      const count = isDirect
        ? this.#fs.readSync(...request)
        : await new Promise<number>((resolve, reject) => {
            this.#fs.read(...request, (error, read) => (error ? reject(error) : resolve(read)));
          });
      if (count === 0) break;
      filled += count;
    }
    return filled;
  }
}
