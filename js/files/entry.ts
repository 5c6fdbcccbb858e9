import { decode } from "../codec.js";
import type { TensorProtoError } from "../errors.js";
import { checkDecodeOptions } from "../runtime/options.js";
import type { DType, Slice, SliceLike, Tensor } from "../types.js";
import type { Session } from "./io/data.js";
import { within } from "./faults.js";
import { convert, type Range } from "./module.js";
import { type Description, placeOf, type Row, SOURCES } from "./rows.js";
import type { Entry, EntrySource, ReadOptions } from "./types.js";

export interface Request {
  slice: SliceLike | undefined;
  maxBytes: number;
}

/** What every format's entries share. */
export abstract class BaseEntry implements Entry {
  readonly name: string;
  readonly source: EntrySource;
  readonly dtype: DType | null;
  readonly shape: number[];
  declare readonly record?: number;
  declare readonly step?: number;
  declare readonly wallTime?: number;
  declare readonly index?: number;
  declare readonly function?: string;
  declare readonly metaGraph?: number;
  declare readonly signature?: string;
  declare readonly plugin?: string;
  declare readonly slices?: Slice[];
  declare readonly error?: TensorProtoError;
  readonly #session: Session;

  constructor(session: Session, from: Description) {
    this.#session = session;
    this.name = from.name;
    this.source = from.source;
    this.dtype = from.dtype;
    this.shape = from.shape;
    // One by one, as a loop over the keys would take most of the time of a listing.
    if (from.record !== undefined) this.record = from.record;
    if (from.step !== undefined) this.step = from.step;
    if (from.wallTime !== undefined) this.wallTime = from.wallTime;
    if (from.index !== undefined) this.index = from.index;
    if (from.function !== undefined) this.function = from.function;
    if (from.metaGraph !== undefined) this.metaGraph = from.metaGraph;
    if (from.signature !== undefined) this.signature = from.signature;
    if (from.plugin !== undefined) this.plugin = from.plugin;
    if (from.slices !== undefined) this.slices = from.slices;
    if (from.error !== undefined) this.error = from.error;
  }

  async read(options?: ReadOptions): Promise<Tensor> {
    const { maxBytes } = checkDecodeOptions(options);
    this.#session.check();
    if (this.error) throw this.error;
    try {
      return await this.load({ slice: options?.slice, maxBytes });
    } catch (error) {
      // An offset would count from the start of bytes that the caller has not seen.
      throw within(placeOf(this), error, null);
    }
  }

  async bytes(): Promise<Uint8Array | null> {
    this.#session.check();
    return this.loadProto();
  }

  protected abstract load(request: Request): Promise<Tensor>;

  protected loadProto(): Promise<Uint8Array | null> {
    return Promise.resolve(null);
  }
}

/** The bytes that rows point into. They are valid only while `use` runs. */
export interface Store {
  readonly session: Session;
  lend<Result>(range: Range, use: (bytes: Uint8Array) => Result): Promise<Result>;
}

const PROTOS = new Set<EntrySource>(["tensor", "embedded", "const", "default", "input", "output"]);

/** A tensor inside a protobuf message. */
export class MessageEntry extends BaseEntry {
  readonly #store: Store;
  readonly #offset: number;
  readonly #size: number;

  constructor(store: Store, row: Row) {
    super(store.session, row);
    this.#store = store;
    this.#offset = row.offset;
    this.#size = row.size;
  }

  #lend<Result>(use: (bytes: Uint8Array) => Result): Promise<Result> {
    return this.#store.lend({ offset: this.#offset, size: this.#size }, use);
  }

  protected override load(request: Request): Promise<Tensor> {
    const source = SOURCES.indexOf(this.source);
    return this.#lend((bytes) =>
      decode(
        PROTOS.has(this.source)
          ? bytes
          : convert(bytes, (wasm, input) => wasm.rowToProto(...input, source)),
        request,
      ),
    );
  }

  protected override loadProto(): Promise<Uint8Array | null> {
    return PROTOS.has(this.source)
      ? this.#lend((bytes) => new Uint8Array(bytes))
      : super.loadProto();
  }
}
