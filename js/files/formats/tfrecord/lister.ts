// Makes entries of the records that the scanner has found.
import { type MessageKind, MESSAGES } from "../../../generated/formats/protobuf/messages.js";
import type { Piece } from "../../../records/scanner.js";
import { UINT32 } from "../../../runtime/arrays.js";
import { parse } from "../../../runtime/files-module.js";
import { MessageEntry, type Store } from "../../common/entry.js";
import type { Findings } from "../../common/findings.js";
import { type Row, rowsOf } from "../../common/rows.js";

/** These are few enough that their entries are dropped before the collector has to move them. */
const RECORDS_AT_ONCE = 512;

export function guessKind({ bytes, ranges }: Piece): MessageKind | undefined {
  const sample = ranges.subarray(0, 2 * RECORDS_AT_ONCE);
  const kind = parse(bytes, (wasm, input, host) =>
    wasm.guessRecords(...input, host.hold(sample, UINT32), sample.length / 2),
  );
  return MESSAGES[kind];
}

export class RecordLister {
  /** Older writers state a tag's plugin only with its first value. */
  readonly #plugins = new Map<string, string>();
  readonly #kind: number;
  readonly #mayDiffer: boolean;

  /** With `mayDiffer`, a record that is plainly of another kind is listed as that. */
  constructor(kind: MessageKind, mayDiffer: boolean) {
    this.#kind = MESSAGES.indexOf(kind);
    this.#mayDiffer = mayDiffer;
  }

  /** `store` lends the bytes of the piece. */
  *entriesOf(piece: Piece, store: Store, findings?: Findings): Generator<MessageEntry[]> {
    const { bytes, ranges, start } = piece;
    for (let row = 0; 2 * row < ranges.length; row += RECORDS_AT_ONCE) {
      const some = ranges.subarray(2 * row, 2 * (row + RECORDS_AT_ONCE));
      const listing = parse(bytes, (wasm, input, host) => {
        const records = [host.hold(some, UINT32), some.length / 2] as const;
        return wasm.listRecords(
          ...input,
          ...records,
          this.#kind,
          this.#mayDiffer,
          start.record + row,
        );
      });
      findings?.addRecords(some.length / 2);
      findings?.addUnlisted(listing.unlisted);
      yield rowsOf(listing, start.offset).map(
        (each) => new MessageEntry(store, this.#withPlugin(each)),
      );
    }
  }

  #withPlugin(row: Row): Row {
    if (row.wallTime === undefined || row.source === "hparam") return row;
    if (row.plugin === undefined) row.plugin = this.#plugins.get(row.name);
    else this.#plugins.set(row.name, row.plugin);
    return row;
  }
}
