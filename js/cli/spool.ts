import { randomUUID } from "node:crypto";
import { open, unlink } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { ByteSource } from "../files/index.js";
import { endProgress, showProgress } from "./progress.js";

export interface Spooled extends ByteSource {
  close(): Promise<void>;
}

/** Copies a stream of any length to a temporary file, since the readers jump about. */
export async function spool(stream: AsyncIterable<Uint8Array>, name: string): Promise<Spooled> {
  const path = join(tmpdir(), `tensorproto-${randomUUID()}`);
  const file = await open(path, "wx+", 0o600);
  // With no name, the file goes when the process does, however that ends.
  await unlink(path);
  let size = 0;
  for await (const chunk of stream) {
    await file.writeFile(chunk);
    size += chunk.length;
    if (stream !== process.stdin || !process.stdin.isTTY) showProgress(size, null);
  }
  endProgress();
  return {
    name,
    size,
    async read(offset, length) {
      const bytes = new Uint8Array(length);
      for (let done = 0; done < length;) {
        // Node reads less than 2 GiB at a time.
        const most = Math.min(length - done, 2 ** 30);
        const { bytesRead } = await file.read(bytes, done, most, offset + done);
        if (bytesRead === 0) return bytes.subarray(0, done);
        done += bytesRead;
      }
      return bytes;
    },
    close: () => file.close(),
  };
}
