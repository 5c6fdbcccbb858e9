// Where the entries of a file of records get their bytes, during the listing and after it.
import type { Store } from "../../listing/entry.js";
import { openStream } from "../../../io/compression.js";
import { allocate, cutShort, type Data, part, type Range } from "../../../io/data.js";
import type { Stream } from "../../../io/stream.js";
import { once } from "../../../io/once.js";
import { Turns } from "../../../io/turns.js";
import { Buffers } from "../../../records/buffers.js";
import { PART_BYTES } from "../../../records/read-ahead.js";
import { Scanner } from "../../../records/scanner.js";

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
  readonly #fault = once(() => this.#findFault());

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
  async verify(): Promise<void> {
    const fault = await this.#fault();
    if (fault && fault.code !== "TRUNCATED") throw fault;
  }

  async #findFault(): Promise<Stream["fault"]> {
    const stream = await openStream(this.data, true);
    const scratch = allocate(PAGE_BYTES);
    try {
      while ((await stream.fill(scratch)) === scratch.length);
    } finally {
      await stream.close();
    }
    return stream.fault;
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

/** A file of records, for as long as it is open. */
export class RecordSource {
  readonly rereader: Rereader;
  /** Passes share their memory, so that a large record is never there twice. */
  #buffers: WeakRef<Buffers> | undefined;

  constructor(
    readonly data: Data,
    readonly isCompressed: boolean,
    /** It has length-delimited messages, and is no TFRecord. */
    readonly isDelimited: boolean,
  ) {
    this.rereader = new Rereader(data);
  }

  async scan(): Promise<Scanner> {
    const buffers = this.#buffers?.deref() ?? new Buffers();
    this.#buffers = new WeakRef(buffers);
    const stream = await openStream(this.data, this.isCompressed);
    return new Scanner(stream, { buffers, isDelimited: this.isDelimited });
  }
}

/** One listing of a file. Its entries read from the scanner's memory while their bytes are there. */
export class Pass {
  /** Entries keep their pass alive, so after its end it holds only a copy of the last bytes. */
  #memory: Pick<Scanner, "loaded">;

  constructor(
    readonly file: RecordSource,
    scanner: Scanner,
  ) {
    this.#memory = scanner;
  }

  end(): void {
    const { loaded } = this.#memory;
    const isSmall = loaded && loaded.bytes.length <= PART_BYTES;
    this.#memory = { loaded: isSmall ? { ...loaded, bytes: loaded.bytes.slice() } : undefined };
  }

  /** `start` is where the listed bytes lie in the inflated file. */
  storeAt(start: number): Store {
    return {
      session: this.file.data.session,
      lend: ({ offset, size }, use) => this.#lend({ offset: start + offset, size }, use),
    };
  }

  async #lend<Result>(range: Range, use: (bytes: Uint8Array) => Result): Promise<Result> {
    const { data, isCompressed, isDelimited, rereader } = this.file;
    // Unlike a TFRecord, a stream of messages has no checksum but that of its compression.
    if (isCompressed && isDelimited) await rereader.verify();
    const { loaded } = this.#memory;
    const offset = range.offset - (loaded?.offset ?? 0);
    if (loaded && offset >= 0 && offset + range.size <= loaded.bytes.length) {
      return use(part(loaded.bytes, { offset, size: range.size }));
    }
    return use(await (isCompressed ? rereader.read(range) : data.read(range.offset, range.size)));
  }
}
