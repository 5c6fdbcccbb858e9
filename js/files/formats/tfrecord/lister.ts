// Makes entries of the records that the scanner has found.
import { type MessageKind, MESSAGES } from "../../../generated/formats/protobuf/messages.js";
import type { Piece } from "../../../records/scanner.js";
import { files } from "../../../wasm/files-module.js";
import { MessageEntry, type Store } from "../../listing/entry.js";
import type { Findings, Screen, Screened, ScreenedFile } from "../../listing/findings.js";
import type { RawListing } from "../../listing/raw.js";
import { type Row, rowsOf } from "../../listing/rows.js";

/** These are few enough that their entries are dropped before the collector has to move them. */
const RECORDS_AT_ONCE = 512;

export function guessKind({ bytes, ranges }: Piece): MessageKind | undefined {
  const sample = { bytes, ranges: ranges.subarray(0, 2 * RECORDS_AT_ONCE) };
  return MESSAGES[files.call((wasm) => wasm.guessRecords(sample))];
}

/** Some rows of a piece that follow one another. */
interface Run {
  first: number;
  count: number;
}

function runsOf(rows: Iterable<number>): Run[] {
  const runs: Run[] = [];
  for (const row of rows) {
    const last = runs.at(-1);
    if (last && last.first + last.count === row) last.count++;
    else runs.push({ first: row, count: 1 });
  }
  return runs;
}

export function countCleared(
  screened: Screened<unknown>,
  screen: Screen,
  findings: Findings,
): void {
  const { tensors, featuresWithoutList: count } = screened;
  screen.cleared += tensors;
  if (count > 0) findings.addUnlisted([{ what: "features without a list", count, digest: 0 }]);
}

export class RecordLister {
  /** Older writers state a tag's plugin only with its first value. */
  readonly #plugins = new Map<string, string>();
  readonly #kind: number;
  readonly #mayDiffer: boolean;
  /** How many of the doubtful records of `screened` have been listed. */
  #listed = 0;

  /** With `mayDiffer`, a record that is plainly of another kind is listed as that. */
  constructor(
    kind: MessageKind,
    mayDiffer: boolean,
    readonly screened?: ScreenedFile,
  ) {
    this.#kind = MESSAGES.indexOf(kind);
    this.#mayDiffer = mayDiffer;
  }

  /** `store` lends the bytes of the piece. */
  *entriesOf(piece: Piece, store: Store, findings?: Findings): Generator<MessageEntry[]> {
    const count = piece.ranges.length / 2;
    findings?.addRecords(count);
    const { screen } = findings ?? {};
    const runs =
      findings && screen && !screen.files
        ? this.#screen(piece, screen, findings)
        : this.#unscreened(piece);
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
    const screened = files.call((wasm) => wasm.screenRecords(piece, this.#kind));
    countCleared(screened, screen, findings);
    return runsOf(screened.doubtful);
  }

  /** Gives the records that the caller's own screening has not cleared. */
  #unscreened({ ranges, start }: Piece): Run[] {
    const { records = 0, doubtful = [] } = this.screened ?? {};
    const count = ranges.length / 2;
    const rows: number[] = [];
    while ((doubtful[this.#listed] ?? Infinity) < start.record + count) {
      rows.push((doubtful[this.#listed++] as number) - start.record);
    }
    const first = Math.max(0, records - start.record);
    return [...runsOf(rows), { first, count: count - first }];
  }

  #list({ bytes, ranges, start }: Piece, first: number, count: number): RawListing {
    const rows = { bytes, ranges: ranges.subarray(2 * first, 2 * (first + count)) };
    return files.call((wasm) =>
      wasm.listRecords(rows, this.#kind, this.#mayDiffer, start.record + first),
    );
  }

  #withPlugin(row: Row): Row {
    if (row.wallTime === undefined || row.source === "hparam") return row;
    if (row.plugin === undefined) row.plugin = this.#plugins.get(row.name);
    else this.#plugins.set(row.name, row.plugin);
    return row;
  }
}
