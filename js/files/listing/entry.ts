import type { Range } from "../../io/data.js";
import { cast } from "../../core/cast.js";
import { dtypeInfo } from "../../core/dtype-info.js";
import { FORMS } from "../../generated/listing/listing.js";
import { countOf } from "../../base/arrays.js";
import { tagOf, TensorProtoError, unexpected, within } from "../../base/errors.js";
import { checkDecodeOptions } from "../../core/options.js";
import type { DType, Slice, Tensor } from "../../base/types.js";
import { checkOptions, type OptionNames } from "../../base/options.js";
import { resolveSlice } from "../../core/slices.js";
import type { Session } from "../../io/session.js";
import { convert } from "../../wasm/files-module.js";
import { checkSize, shapeOfPart, widthOf, decodeAsAsked } from "./elements.js";
import { type Description, placeOf, type Row } from "./rows.js";
import type { Entry, EntrySource, Quantization, ReadOptions } from "./types.js";

const READ_OPTIONS: OptionNames<ReadOptions> = {
  dtype: true,
  strict: true,
  slice: true,
  maxBytes: true,
  reuse: true,
  dequantize: true,
};

export interface Request {
  /** It fits the shape, and has an extent for each axis. */
  slice: Slice | undefined;
  maxBytes: number;
  strict: boolean;
  /** Memory for the result. A load that needs the results of several others keeps it from them. */
  reuse?: ArrayBuffer | undefined;
  /** A load whose values are quantized is to give float32. */
  dequantize?: boolean;
}

/** The dtype that `read` gives. */
export function dtypeWhenRead(
  { dtype, quantization, dequantized }: Entry,
  dequantize = false,
): DType | null {
  return dequantize && (quantization || dequantized || dtype === "float16") ? "float32" : dtype;
}

/** The shape that `read` gives. Keras packs and flattens some of the weights that it quantizes. */
export const shapeWhenRead = ({ shape, dequantized }: Entry, dequantize = false): number[] =>
  (dequantize ? dequantized?.shape : undefined) ?? shape;

function emptyTensor(dtype: DType, shape: number[]): Tensor {
  const { arrayType } = dtypeInfo(dtype);
  return { dtype, shape, data: arrayType ? new arrayType(0) : [] } as Tensor;
}

/** What every format's entries share. */
export abstract class BaseEntry implements Entry {
  readonly name: string;
  readonly source: EntrySource;
  readonly dtype: DType | null;
  readonly shape: number[];
  declare readonly aliases?: string[];
  declare readonly file?: string;
  declare readonly record?: number;
  declare readonly step?: number;
  declare readonly wallTime?: number;
  declare readonly index?: number;
  declare readonly function?: string;
  declare readonly metaGraph?: number;
  declare readonly signature?: string;
  declare readonly plugin?: string;
  declare readonly slices?: Slice[];
  declare readonly quantization?: Quantization;
  declare readonly copyOf?: string;
  declare readonly isWeight?: boolean;
  declare readonly dequantized?: Entry["dequantized"];
  declare readonly route?: Entry["route"];
  declare readonly listed?: Entry["listed"];
  declare readonly error?: TensorProtoError;
  readonly #session: Session;

  constructor(session: Session, from: Description) {
    this.#session = session;
    this.name = from.name;
    this.source = from.source;
    this.dtype = from.dtype;
    this.shape = from.shape;
    // One by one, as a loop over the keys would take most of the time of a listing.
    if (from.aliases !== undefined) this.aliases = from.aliases;
    if (from.record !== undefined) this.record = from.record;
    if (from.step !== undefined) this.step = from.step;
    if (from.wallTime !== undefined) this.wallTime = from.wallTime;
    if (from.index !== undefined) this.index = from.index;
    if (from.function !== undefined) this.function = from.function;
    if (from.metaGraph !== undefined) this.metaGraph = from.metaGraph;
    if (from.signature !== undefined) this.signature = from.signature;
    if (from.plugin !== undefined) this.plugin = from.plugin;
    if (from.slices !== undefined) this.slices = from.slices;
    if (from.quantization !== undefined) this.quantization = from.quantization;
    if (from.copyOf !== undefined) this.copyOf = from.copyOf;
    if (from.isWeight !== undefined) this.isWeight = from.isWeight;
    if (from.dequantized !== undefined) this.dequantized = from.dequantized;
    if (from.route !== undefined) this.route = from.route;
    if (from.listed !== undefined) this.listed = from.listed;
    if (from.error !== undefined) this.error = from.error;
  }

  async read<D extends DType = DType>(options?: ReadOptions<D>): Promise<Tensor<D>> {
    const {
      reuse,
      dequantize = false,
      ...decoding
    } = checkOptions(options, READ_OPTIONS) as ReadOptions;
    const { maxBytes, strict } = checkDecodeOptions(decoding);
    this.#session.check();
    if (this.error) throw this.error;
    try {
      const asked = decoding.slice;
      if (reuse !== undefined && tagOf(reuse) !== "ArrayBuffer")
        unexpected("reuse as an ArrayBuffer", reuse);
      if (typeof dequantize !== "boolean") unexpected("dequantize as true or false", dequantize);
      const dtype = dtypeWhenRead(this, dequantize) as DType;
      if (decoding.dtype !== undefined && decoding.dtype !== dtype) {
        const message = `expected dtype ${decoding.dtype}, found ${dtype}`;
        throw new TensorProtoError("DTYPE_MISMATCH", message);
      }
      const request = { slice: undefined, maxBytes, strict, reuse, dequantize };
      if (asked === undefined) return (await this.#loadWidened(request)) as Tensor<D>;
      const { slice, shape } = resolveSlice(asked, shapeWhenRead(this, dequantize));
      if (slice === null) return emptyTensor(dtype, shape) as Tensor<D>;
      return { ...(await this.#loadWidened({ ...request, slice })), shape } as Tensor<D>;
    } catch (error) {
      // An offset would count from the start of bytes that the caller has not seen.
      throw within(placeOf(this), error, null);
    }
  }

  #loadWidened(request: Request): Promise<Tensor> {
    if (!request.dequantize || this.dtype !== "float16") return this.load(request);
    const size = countOf(shapeOfPart(request.slice, this.shape)) * widthOf("float32");
    checkSize(size, request.maxBytes);
    return this.load(request).then((halves) => cast(halves, "float32"));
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

/** Reads a stored tensor of a known dtype and shape, or a part of it. */
export type Load = (dtype: DType, shape: number[], request: Request) => Promise<Tensor>;

/** A tensor that is not stored as a TensorProto. */
export class LoadedEntry extends BaseEntry {
  readonly #load: Load;
  readonly #shape: number[];

  constructor(session: Session, description: Description, load: Load) {
    super(session, description);
    this.#load = load;
    this.#shape = [...description.shape];
  }

  protected override load(request: Request): Promise<Tensor> {
    return this.#load(this.dtype as DType, this.#shape, request);
  }
}

/** The bytes that rows point into. They are valid only while `use` runs. */
export interface Store {
  readonly session: Session;
  lend<Result>(range: Range, use: (bytes: Uint8Array) => Result): Promise<Result>;
}

const PROTO = /* @__PURE__ */ FORMS.indexOf("proto");

/** A tensor inside a protobuf message. */
export class MessageEntry extends BaseEntry {
  readonly #store: Store;
  readonly #offset: number;
  readonly #size: number;
  readonly #form: number;

  constructor(store: Store, row: Row) {
    super(store.session, row);
    this.#store = store;
    this.#offset = row.offset;
    this.#size = row.size;
    this.#form = row.form;
  }

  #lend<Result>(use: (bytes: Uint8Array) => Result): Promise<Result> {
    return this.#store.lend({ offset: this.#offset, size: this.#size }, use);
  }

  protected override load(request: Request): Promise<Tensor> {
    const restate = (bytes: Uint8Array): Uint8Array =>
      convert(bytes, (wasm, input) => wasm.rowToProto(...input, this.#form));
    return this.#lend((bytes) =>
      decodeAsAsked(this.#form === PROTO ? bytes : restate(bytes), request),
    );
  }

  protected override loadProto(): Promise<Uint8Array | null> {
    return this.#form === PROTO ? this.#lend((bytes) => new Uint8Array(bytes)) : super.loadProto();
  }
}
