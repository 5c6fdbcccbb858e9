import type { Compression } from "./compression.js";
import { joinBytes } from "./data.js";
import type { Sink } from "./output.js";

/** A sink that compresses what is written to it, into `sink`. */
export function deflating(sink: Sink, compression: Compression): Sink {
  const { writable, readable } = new CompressionStream(compression === "gzip" ? "gzip" : "deflate");
  const writer = writable.getWriter();
  // Node's streams would queue hundreds of megabytes for a slow reader. So the output is taken as
  // it comes, and each write waits until that has been passed on.
  const output: Uint8Array[] = [];
  const ended = readable.pipeTo(new WritableStream({ write: (bytes) => void output.push(bytes) }));
  ended.catch(() => undefined);
  const passOn = async (): Promise<void> => {
    if (output.length > 0) await sink.write(joinBytes(output.splice(0)));
  };
  let finished: Promise<void> | undefined;
  const finish = async (): Promise<void> => {
    await Promise.all([writer.close(), ended]);
    await passOn();
    await sink.finish();
  };
  return {
    async write(bytes) {
      await writer.write(bytes as Uint8Array<ArrayBuffer>);
      await passOn();
    },
    finish: () => (finished ??= finish()),
    commit: () => (finished ??= finish()).then(() => sink.commit()),
    replace: sink.replace?.bind(sink),
    async abort(reason) {
      await writer.abort(reason).catch(() => undefined);
      await sink.abort(reason);
    },
  };
}
