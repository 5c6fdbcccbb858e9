// Reads a log folder while it grows.
import { part } from "../io/data.js";
import { MessageEntry, type Store } from "../files/common/entry.js";
import { parse } from "../runtime/files-module.js";
import { rowsOf } from "../files/common/rows.js";
import type { Entry } from "../files/common/types.js";
import { rememberPlugin } from "../files/formats/tfrecord/index.js";
import { Session } from "../io/session.js";
import type { FileSource } from "../io/sources.js";
import { MESSAGES } from "../generated/formats/protobuf/messages.js";
import { Logs } from "./logs.js";
import { appended, checkInterval, type FollowOptions } from "./tail.js";

/** An entry of an event file, with the run that it belongs to. */
export type EventEntry = Entry & { readonly run: string };

async function* entriesOf(logs: Logs, interval: number): AsyncGenerator<EventEntry> {
  // The entries have their own copy of the bytes, so they can still be read after the loop.
  const session = new Session();
  const pluginsByRun = new Map<string, Map<string, string>>();
  for await (const { file, piece } of appended(logs, interval)) {
    const { run, path } = file;
    const bytes = piece.bytes.slice();
    const store: Store = {
      session,
      lend: (range, use) => Promise.resolve(part(bytes, range)).then(use),
    };
    const listing = parse(bytes, (wasm, input) =>
      wasm.listRecords(...input, false, MESSAGES.indexOf("event"), false, piece.firstRecord),
    );
    const plugins = pluginsByRun.get(run) ?? new Map<string, string>();
    pluginsByRun.set(run, plugins);
    for (const row of rowsOf(listing, piece.end.offset - bytes.length)) {
      rememberPlugin(plugins, row);
      logs.session.check();
      yield Object.assign(new MessageEntry(store, row), { run, file: path });
    }
  }
}

/**
 * The entries that are in a log folder or event file, and then those that are added, in new files
 * and runs too. It ends when the loop is left, or throws the reason of `signal`.
 */
export function followEvents(
  source: FileSource,
  options?: FollowOptions,
): AsyncIterable<EventEntry> {
  const interval = checkInterval(options);
  return { [Symbol.asyncIterator]: () => entriesOf(new Logs(source, options), interval) };
}
