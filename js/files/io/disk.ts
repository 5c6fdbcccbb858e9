// Node's file system. It is asked for at run time, so that a bundler sees no import of it.
import type * as NodeFs from "node:fs";
import { quote, TensorProtoError, unexpected } from "../../errors.js";
import { cutShort, Data, ioError, type Session } from "./data.js";
import type { Tree } from "./tree.js";

type Fs = typeof NodeFs;

/** No descriptor is kept between reads, so none can leak, however many shards there are. */
async function fill(
  fs: Fs,
  path: string,
  opened: NodeFs.Stats,
  target: Uint8Array,
  offset: number,
): Promise<void> {
  const descriptor = fs.openSync(path, "r");
  try {
    if (fs.fstatSync(descriptor).ino !== opened.ino) {
      throw new TensorProtoError("IO_ERROR", `${quote(path)} has been replaced: open it again`);
    }
    for (let at = 0; at < target.length;) {
      const count = await new Promise<number>((resolve, reject) => {
        fs.read(descriptor, target, at, target.length - at, offset + at, (error, read) => {
          if (error) reject(error);
          else resolve(read);
        });
      });
      if (count === 0) throw cutShort(path, offset + at);
      at += count;
    }
  } finally {
    fs.closeSync(descriptor);
  }
}

function diskTree(session: Session, fs: Fs): Tree {
  const unlessAbsent = <Result>(path: string, look: () => Result): Result | undefined => {
    try {
      return look();
    } catch (cause) {
      if (/^(ENOENT|ENOTDIR|ENAMETOOLONG)$/.test(String((cause as { code: unknown }).code))) return;
      throw ioError(path, cause);
    }
  };
  return {
    kindOf(path) {
      const stats = unlessAbsent(path, () => fs.statSync(path));
      return stats && (stats.isDirectory() ? "folder" : "file");
    },
    list: (folder) => unlessAbsent(folder, () => fs.readdirSync(folder || ".")) ?? [],
    async open(path) {
      try {
        const stats = fs.statSync(path);
        // A pipe has no ranges.
        if (!stats.isFile()) return Data.ofBytes(session, path, await fs.promises.readFile(path));
        return new Data(session, path, stats.size, (target, offset) =>
          fill(fs, path, stats, target, offset),
        );
      } catch (cause) {
        throw ioError(path, cause);
      }
    },
  };
}

export function openDisk(session: Session, source: string | URL): { tree: Tree; path: string } {
  const node = (globalThis as { process?: Partial<NodeJS.Process> }).process;
  if (!node?.getBuiltinModule) {
    throw new TensorProtoError(
      "UNSUPPORTED",
      "a path needs a file system; in a browser pass a File, a Blob or bytes",
    );
  }
  const text = String(source);
  if (text === "" || /^(?!file:)[a-z][a-z\d]+:\/\//i.test(text)) {
    unexpected("a local path (for a URL, fetch it or pass a ByteSource)", text);
  }
  const paths = node.getBuiltinModule("node:path");
  const given = text.startsWith("file://")
    ? node.getBuiltinModule("node:url").fileURLToPath(text)
    : text;
  // Absolute, since the working directory may change while the file is open.
  const path = paths.resolve(given).replaceAll(paths.sep, "/");
  return { tree: diskTree(session, node.getBuiltinModule("node:fs")), path };
}
