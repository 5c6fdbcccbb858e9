// Where the entries of a file of records get their bytes, during the listing and after it.
import type { Store } from "../../common/entry.js";
import { openStream } from "../../../io/compression.js";
import { allocate, cutShort, type Data, part, type Range } from "../../../io/data.js";
import type { Session } from "../../../io/session.js";
import type { Stream } from "../../../io/stream.js";
import { Turns } from "../../../io/turns.js";
import type { Feed, RecordFile } from "../../../records/feed.js";

const PAGE_BYTES = 1 << 20;
/** Once reading has gone backwards, this many inflated pages are kept. */
const MAX_KEPT_PAGES = 512;

/** Reads ranges of a compressed file. In file order that keeps nothing, and takes one pass. */
export class Rereader {
  readonly #turns = new Turns(1);
  readonly #pages = new Map<number, Uint8Array>();
  #keptPages = 2;
  #stream: Stream | undefined;
  #nextPage = 0;
  #verified: Promise<void> | undefined;

  constructor(readonly data: Data) {
    data.session.onClose(() => this.#stream?.close());
  }

  read({ offset, size }: Range): Promise<Uint8Array> {
    return this.#turns.take(async () => {
      const bytes = allocate(size);
      for (let filled = 0; filled < size;) {
        const at = offset + filled;
        const page = await this.#page(Math.floor(at / PAGE_BYTES));
        const piece = part(page, { offset: at % PAGE_BYTES, size: size - filled });
        if (piece.length === 0) throw cutShort(this.data.name, at);
        bytes.set(piece, filled);
        filled += piece.length;
      }
      return bytes;
    });
  }

  /** Inflates all of the file once, since its checksum comes last. A cut changes no byte before it. */
  verify(): Promise<void> {
    return (this.#verified ??= (async () => {
      const stream = await openStream(this.data, true);
      const scratch = allocate(PAGE_BYTES);
      try {
        while ((await stream.fill(scratch)) === scratch.length);
      } finally {
        await stream.close();
      }
      if (stream.fault && stream.fault.code !== "TRUNCATED") throw stream.fault;
    })());
  }

  async #page(wanted: number): Promise<Uint8Array> {
    while (!this.#pages.has(wanted)) {
      if (wanted < this.#nextPage) {
        this.#keptPages = MAX_KEPT_PAGES;
        await this.#stream?.close();
        this.#stream = undefined;
        this.#nextPage = 0;
      }
      await this.#inflatePage();
    }
    return this.#pages.get(wanted) as Uint8Array;
  }

  async #inflatePage(): Promise<void> {
    const stream = (this.#stream ??= await openStream(this.data, true));
    const number = this.#nextPage;
    // If the read fails, nothing says how far the stream has come, and the next one starts over.
    this.#nextPage = Infinity;
    const page = allocate(PAGE_BYTES);
    const size = await stream.fill(page);
    this.#nextPage = number + 1;
    this.#pages.delete(number);
    this.#pages.set(number, page.subarray(0, size));
    for (const oldest of this.#pages.keys()) {
      if (this.#pages.size <= this.#keptPages) break;
      this.#pages.delete(oldest);
    }
  }
}

export class BatchStore implements Store {
  readonly session: Session;

  constructor(
    readonly file: RecordFile,
    readonly feed: Feed,
    readonly rereader: Rereader,
    /** Where the batch starts in the inflated file. */
    readonly start: number,
  ) {
    this.session = file.data.session;
  }

  async lend<Result>({ offset, size }: Range, use: (bytes: Uint8Array) => Result): Promise<Result> {
    const { data, isCompressed, isStream } = this.file;
    // Unlike a TFRecord, a stream of messages has no checksum but that of its compression.
    if (isCompressed && isStream) await this.rereader.verify();
    const range = { offset: this.start + offset, size };
    return use(
      this.feed.peek(range) ??
        (await (isCompressed ? this.rereader.read(range) : data.read(range.offset, size))),
    );
  }
}
