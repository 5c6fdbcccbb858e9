// Reads a log folder while it grows.
import type { Store } from "../files/listing/entry.js";
import type { Entry } from "../files/listing/types.js";
import { RecordLister } from "../files/formats/tfrecord/lister.js";
import { part } from "../io/data.js";
import { Session } from "../io/session.js";
import type { FileSource } from "../io/sources.js";
import { warnerOf } from "../base/warnings.js";
import { Logs } from "./logs.js";
import { appended, checkInterval, FOLLOW_OPTIONS, type FollowOptions } from "./tail.js";

/** An entry of an event file, with the run that it belongs to. */
export type EventEntry = Entry & {
  /** The folder of its file, relative to the source; `"."` for the source itself. */
  readonly run: string;
};

async function* entriesOf(logs: Logs, interval: number): AsyncGenerator<EventEntry> {
  // The entries have their own copy of the bytes, so they can still be read after the loop.
  const session = new Session();
  const listers = new Map<string, RecordLister>();
  for await (const { file, piece, isRestart } of appended(logs, interval)) {
    const { run, path } = file;
    const bytes = piece.bytes.slice();
    const store: Store = {
      session,
      lend: (range, use) => Promise.resolve(part(bytes, range)).then(use),
    };
    if (isRestart || !listers.has(run)) listers.set(run, new RecordLister("event", false));
    for (const entries of (listers.get(run) as RecordLister).entriesOf(piece, store)) {
      for (const entry of entries) {
        logs.session.check();
        yield Object.assign(entry, { run, file: path });
      }
    }
  }
}

/**
 * The entries that are in a log folder or event file, and then those that are added, in new files
 * and runs too. The loop goes on until you leave it, or until `signal` aborts, which throws its reason.
 *
 * @example
 * ```js
 * for await (const entry of followEvents("logs")) {
 *   if (entry.plugin === "images") console.log(entry.run, entry.step, await entry.read());
 * }
 * ```
 */
export function followEvents(
  source: FileSource,
  options?: FollowOptions,
): AsyncIterable<EventEntry> {
  const interval = checkInterval(options);
  const warn = warnerOf(options, FOLLOW_OPTIONS);
  return { [Symbol.asyncIterator]: () => entriesOf(new Logs(source, options, warn), interval) };
}
