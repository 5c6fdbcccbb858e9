// Checkpoint V2: listing reads the index and the object graph, and reading only the wanted bytes.
import { isSameShape } from "../../../base/arrays.js";
import { dtypeInfo } from "../../../core/dtype-info.js";
import { quote, TensorProtoError, within } from "../../../base/errors.js";
import type { Slice } from "../../../base/types.js";
import { formatSlice } from "../../../core/slices.js";
import {
  checkSize,
  fetchElements,
  shapeOfPart,
  tensorOf,
  decodeAsAsked,
} from "../../listing/elements.js";
import { type Load, LoadedEntry } from "../../listing/entry.js";
import type { Contents } from "../../listing/format.js";
import { convert, parse } from "../../../wasm/files-module.js";
import { faultOfPointer } from "../../listing/probe.js";
import type { RawListing } from "../../listing/raw.js";
import { placeOf, type Row, rowsOf } from "../../listing/rows.js";
import { dequantizing } from "../../listing/scaled.js";
import { type Storage, withChecksum, withStorage } from "../../listing/storage.js";
import type { Entry } from "../../listing/types.js";
import type { Data } from "../../../io/data.js";
import { once } from "../../../io/once.js";
import { split, type Tree } from "../../../io/tree.js";
import { aliasesOf, Copies, OBJECT_GRAPH } from "./aliases.js";
import { joined } from "./joined.js";
import { INDEX, shardSuffix } from "./paths.js";
import { type ObjectGraph, routesOf, type VariableUses } from "./routes.js";
import { scalingsAmong } from "./scalings.js";
import { bundleStorage, hexKeyOf, verifyInPieces, slicedStorage, TableEditor } from "./storage.js";
import { Finder, notInTable, type Table } from "./table.js";

const MAX_OBJECT_GRAPH_BYTES = 256 << 20;

const listBlock = (block: Uint8Array, ofSlices: boolean): RawListing =>
  parse(block, (wasm, input) => wasm.listBundleBlock(...input, ofSlices));

class Shards {
  readonly #opened = new Map<number, () => Promise<Data | TensorProtoError>>();

  constructor(
    readonly tree: Tree,
    readonly prefix: string,
    readonly count: number,
  ) {}

  #pathOf(shard: number): string {
    return `${this.prefix}.data${shardSuffix(shard, this.count)}`;
  }

  nameOf(shard: number): string {
    return quote(split(this.#pathOf(shard))[1]);
  }

  /** What is wrong with the file itself is given, and so kept. A failed read is thrown. */
  async #open(shard: number): Promise<Data | TensorProtoError> {
    const path = this.#pathOf(shard);
    if ((await this.tree.kindOf(path)) !== "file") {
      return new TensorProtoError(
        "NOT_FOUND",
        `the data shard ${this.nameOf(shard)} is missing: put it beside the .index file, or pass the files together`,
      );
    }
    const data = await this.tree.open(path);
    const fault = await faultOfPointer(data);
    return fault ? (within(this.nameOf(shard), fault) as TensorProtoError) : data;
  }

  /** All the variables of a missing shard share one error, so that it need be told only once. */
  async faultOf(row: Row): Promise<TensorProtoError | undefined> {
    try {
      await this.holding(row);
      return undefined;
    } catch (error) {
      if (!(error instanceof TensorProtoError) || error.code === "IO_ERROR") throw error;
      return error.code === "TRUNCATED" ? (within(placeOf(row), error) as TensorProtoError) : error;
    }
  }

  async holding({ shard = 0, offset, size }: Row): Promise<Data> {
    const opened = this.#opened.get(shard) ?? once(() => this.#open(shard));
    this.#opened.set(shard, opened);
    const data = await opened();
    if (data instanceof TensorProtoError) throw data;
    if (offset + size <= data.size) return data;
    throw new TensorProtoError(
      "TRUNCATED",
      `the data shard ${this.nameOf(shard)} is cut short: expected at least ${offset + size} bytes, found ${data.size}; copy it again`,
    );
  }
}

class Bundle {
  readonly #slices: Finder;
  readonly #editor: TableEditor;
  readonly #objects = once(() => this.#readObjects());

  constructor(
    readonly index: Table,
    readonly shards: Shards,
    readonly findUses: () => VariableUses,
  ) {
    this.#slices = new Finder(index, (block) => listBlock(block, true));
    this.#editor = new TableEditor(index);
  }

  #loadOf(row: Row): Load {
    const { offset, size, checksum = 0 } = row;
    return async (dtype, shape, request) => {
      const { slice, maxBytes } = request;
      const data = await this.shards.holding(row);
      const { number, bytesPerElement: width } = dtypeInfo(dtype);
      if (width === null) {
        checkSize(size, slice === undefined ? maxBytes : Math.max(maxBytes, 2 ** 31));
        const proto = convert(await data.read(offset, size), (wasm, input) =>
          wasm.bundleToProto(...input, number, shape, checksum),
        );
        return decodeAsAsked(proto, request);
      }
      const bytes = await fetchElements({ data, offset, shape, width }, request);
      // The checksum is of the whole tensor.
      if (bytes.length === size) {
        parse(bytes, (wasm, input) => wasm.checkBundleChecksum(...input, checksum));
      }
      return tensorOf(dtype, shapeOfPart(slice, shape), bytes);
    };
  }

  #loadOfSlice(key: string, slice: Slice): Load {
    return async (dtype, shape, request) => {
      const { row } = (await this.#slices.find(key)) ?? {};
      if (!row) throw notInTable(`the slice "${formatSlice(slice)}"`);
      if (row.error) throw row.error;
      if (row.dtype !== dtype || !isSameShape(row.shape, shape) || row.parts) {
        throw new TensorProtoError(
          "SIZE_MISMATCH",
          `expected ${dtype} [${shape.join(", ")}] in the slice "${formatSlice(slice)}", found ${row.dtype} [${row.shape.join(", ")}]`,
        );
      }
      return this.#loadOf(row)(dtype, shape, request);
    };
  }

  /** Strings are always read whole, and so are checked then. */
  async #verify(row: Row): Promise<void> {
    if (row.error || !row.dtype || dtypeInfo(row.dtype).bytesPerElement === null) return;
    for (const { key } of row.parts ?? []) {
      const part = (await this.#slices.find(key))?.row;
      if (part && !part.parts) await this.#verify(part);
    }
    if (!row.parts) await verifyInPieces(await this.shards.holding(row), row);
  }

  #storageOf(row: Row): Storage {
    const storageAt = (key: string, find: () => Promise<Row | undefined>): Storage =>
      bundleStorage(this.#editor, key, async () => {
        const found = await find();
        if (!found || found.error) throw found?.error ?? notInTable("a slice");
        return { row: found, shard: await this.shards.holding(found) };
      });
    // A listing must not pay for the keys of variables that nobody replaces.
    const editsFor: Storage["editsFor"] = (tensor) => {
      const parts = row.parts?.map(({ key, slice }) => ({
        slice,
        storage: storageAt(key, async () => (await this.#slices.find(key))?.row),
      }));
      const storage = parts
        ? slicedStorage(parts)
        : storageAt(hexKeyOf(row.name), () => Promise.resolve(row));
      return storage.editsFor(tensor);
    };
    return { editsFor };
  }

  #entryOf(row: Row): Entry {
    const { session } = this.index.data;
    if (!row.parts) return new LoadedEntry(session, row, this.#loadOf(row));
    const stored = row.parts.map(({ key, slice }) => ({
      slice,
      load: this.#loadOfSlice(key, slice),
    }));
    row.slices = stored.map(({ slice }) => slice.map((extent) => ({ ...extent })));
    return new LoadedEntry(session, row, joined(stored));
  }

  #entriesOf(rows: Row[]): Entry[] {
    const scalings = scalingsAmong(rows);
    const byName = new Map<string, Entry>();
    return rows.map((row) => {
      const scaling = scalings.get(row.name);
      const entry =
        scaling === undefined
          ? this.#entryOf(row)
          : new LoadedEntry(
              this.index.data.session,
              { ...row, dequantized: scaling.dequantized },
              dequantizing(this.#loadOf(row), scaling, byName),
            );
      byName.set(row.name, entry);
      return withStorage(
        withChecksum(entry, () => this.#verify(row)),
        this.#storageOf(row),
      );
    });
  }

  async #readObjects(): Promise<ObjectGraph> {
    try {
      const block = this.index.blockOf(hexKeyOf(OBJECT_GRAPH));
      const rows = block ? rowsOf(listBlock(await this.index.read(block), false), null) : [];
      const row = rows.find(({ name }) => name === OBJECT_GRAPH);
      const options = { dtype: "string", maxBytes: MAX_OBJECT_GRAPH_BYTES } as const;
      const [graph] = row ? (await this.#entryOf(row).read(options)).data : [];
      if (graph) return parse(graph, (wasm, input) => wasm.readObjectGraph(...input));
    } catch (error) {
      // The variables are whole without their names, and the graph's own entry tells of the fault.
      if (!(error instanceof TensorProtoError) || error.code === "IO_ERROR") throw error;
    }
    return { aliases: [], keys: [], references: [] };
  }

  /** A partitioned variable has no error for a bad shard, since its other slices can be read. */
  async #warnOfSlices(block: Uint8Array): Promise<void> {
    const lastInShard = new Map<number | undefined, Row>();
    for (const row of rowsOf(listBlock(block, true), null)) {
      if (row.offset >= (lastInShard.get(row.shard)?.offset ?? 0)) lastInShard.set(row.shard, row);
    }
    for (const row of lastInShard.values()) {
      if (row.error || !(await this.shards.faultOf(row))) continue;
      const shard = this.shards.nameOf(row.shard ?? 0);
      this.index.data.session.warn({
        code: "MISSING_FILE",
        message: `the data shard ${shard} is missing or cut short, so some variables lack slices`,
      });
    }
  }

  async *list(): AsyncGenerator<Entry[]> {
    const { data, blocks } = this.index;
    const objects = await this.#objects();
    const aliases = aliasesOf(objects);
    const routeOf = routesOf(objects, this.findUses);
    const copies = new Copies();
    const rows: Row[] = [];
    const takeEntries = (): Entry[] => this.#entriesOf(rows.splice(0));
    for (const block of blocks) {
      const bytes = await this.index.read(block);
      await this.#warnOfSlices(bytes);
      for (const row of rowsOf(listBlock(bytes, false), null)) {
        if (!row.parts) row.error ??= await this.shards.faultOf(row);
        row.aliases = aliases.get(row.name)?.slice();
        row.route = routeOf(row.name);
        copies.note(row);
        rows.push(row);
      }
      data.session.progress(block.offset + block.size, data.size);
      // An entry is complete when it is given out, so a copy waits for the block of its original.
      if (!copies.hasAny) yield takeEntries();
    }
    yield takeEntries();
    data.session.progress(data.size, data.size);
  }
}

/** Where a checkpoint's first file lies. */
export interface CheckpointPlace {
  tree: Tree;
  path: string;
  /** The checkpoint of a SavedModel has this, which asks the model's graph. */
  findUses?: () => VariableUses;
}

export function openBundle(index: Table, shardCount: number, place: CheckpointPlace): Contents {
  const { tree, path, findUses = (): VariableUses => new Map() } = place;
  const shards = new Shards(tree, path.replace(INDEX, "$1"), shardCount);
  const bundle = new Bundle(index, shards, findUses);
  return { format: "checkpoint-v2", list: () => bundle.list() };
}
