// Makes entries of the records that the scanner has found.
import { SENT_ROWS } from "../../../generated/bindings/bridge/arguments.js";
import { type MessageKind, MESSAGES } from "../../../generated/formats/protobuf/messages.js";
import type { Piece } from "../../../records/scanner.js";
import { files } from "../../../wasm/files-module.js";
import { MessageEntry, type Store } from "../../listing/entry.js";
import type { Findings, Screen } from "../../listing/findings.js";
import type { RawListing } from "../../listing/raw.js";
import { type Row, rowsOf } from "../../listing/rows.js";

/** These are few enough that their entries are dropped before the collector has to move them. */
const RECORDS_AT_ONCE = 512;

export function guessKind({ bytes, ranges }: Piece): MessageKind | undefined {
  const sample = { bytes, ranges: ranges.subarray(0, 2 * RECORDS_AT_ONCE) };
  return MESSAGES[files.call((wasm, host) => wasm.guessRecords(SENT_ROWS.send(host, sample)))];
}

/** Some rows of a piece that follow one another. */
interface Run {
  first: number;
  count: number;
}

function runsOf(rows: Uint32Array): Run[] {
  const runs: Run[] = [];
  for (const row of rows) {
    const last = runs.at(-1);
    if (last && last.first + last.count === row) last.count++;
    else runs.push({ first: row, count: 1 });
  }
  return runs;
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
    const count = piece.ranges.length / 2;
    findings?.addRecords(count);
    const runs = findings?.screen
      ? this.#screen(piece, findings.screen, findings)
      : [{ first: 0, count }];
    for (const run of runs) {
      for (let done = 0; done < run.count; done += RECORDS_AT_ONCE) {
        const listing = this.#list(
          piece,
          run.first + done,
          Math.min(RECORDS_AT_ONCE, run.count - done),
        );
        findings?.addUnlisted(listing.unlisted);
        const rows = rowsOf(listing, piece.start.offset);
        yield rows.map((row) => new MessageEntry(store, this.#withPlugin(row)));
      }
    }
  }

  /** Gives the records that need entries, and counts what the others hold. */
  #screen(piece: Piece, screen: Screen, findings: Findings): Run[] {
    const { tensors, featuresWithoutList, doubtful } = files.call((wasm, host) =>
      wasm.screenRecords(SENT_ROWS.send(host, piece), this.#kind),
    );
    screen.cleared += tensors;
    if (featuresWithoutList > 0) {
      findings.addUnlisted([
        { what: "features without a list", count: featuresWithoutList, digest: 0 },
      ]);
    }
    return runsOf(doubtful);
  }

  #list({ bytes, ranges, start }: Piece, first: number, count: number): RawListing {
    const rows = { bytes, ranges: ranges.subarray(2 * first, 2 * (first + count)) };
    return files.call((wasm, host) =>
      wasm.listRecords(
        SENT_ROWS.send(host, rows),
        this.#kind,
        this.#mayDiffer,
        start.record + first,
      ),
    );
  }

  #withPlugin(row: Row): Row {
    if (row.wallTime === undefined || row.source === "hparam") return row;
    if (row.plugin === undefined) row.plugin = this.#plugins.get(row.name);
    else this.#plugins.set(row.name, row.plugin);
    return row;
  }
}
