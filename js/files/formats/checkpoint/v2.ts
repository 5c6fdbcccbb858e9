// Checkpoint V2: listing reads only the index, and reading only the wanted bytes of the shards.
import { decode } from "../../../codec.js";
import { quote, TensorProtoError } from "../../../errors.js";
import { checkDType } from "../../../runtime/check.js";
import { parseSlice, sliceShape } from "../../../slices.js";
import type { Data } from "../../io/data.js";
import { checkSize, fetchElements, tensorOf, widthOf } from "../../elements.js";
import { within } from "../../faults.js";
import type { Contents } from "../../file.js";
import { identifyEnds, readHead } from "../../identify.js";
import { shardSuffix, split } from "../../locate.js";
import { convert, parse } from "../../module.js";
import { placeOf, type Row, rowsOf } from "../../rows.js";
import type { Table } from "./table.js";
import type { Tree } from "../../io/tree.js";
import type { Entry } from "../../types.js";
import { joined, type Load, VariableEntry } from "./variable.js";

const MAX_POINTER_BYTES = 1024;
const POINTER_START = "version https://git-lfs";

/** A shard's bytes can be anything, so only a Git LFS pointer is told from them. */
async function refusePointer(shard: Data, name: string): Promise<void> {
  if (shard.size > MAX_POINTER_BYTES) return;
  const head = await readHead(shard);
  try {
    if (new TextDecoder().decode(head).startsWith(POINTER_START)) identifyEnds(head);
  } catch (error) {
    throw within(name, error);
  }
}

class Bundle {
  readonly #shards = new Map<number, Promise<Data>>();
  readonly #isPresent = new Map<number, boolean>();

  constructor(
    readonly index: Table,
    readonly shardCount: number,
    readonly tree: Tree,
    readonly prefix: string,
  ) {}

  #pathOf(shard: number): string {
    return `${this.prefix}.data${shardSuffix(shard, this.shardCount)}`;
  }

  #findFault(shard: number): TensorProtoError | undefined {
    const path = this.#pathOf(shard);
    if (!this.#isPresent.has(shard)) this.#isPresent.set(shard, this.tree.kindOf(path) === "file");
    if (this.#isPresent.get(shard)) return undefined;
    return new TensorProtoError(
      "NOT_FOUND",
      `the data shard ${quote(split(path)[1])} is missing: put it beside the .index file, or pass the files together`,
    );
  }

  async #openShard({ shard = 0, offset, size }: Row): Promise<Data> {
    const fault = this.#findFault(shard);
    if (fault) throw fault;
    const path = this.#pathOf(shard);
    if (!this.#shards.has(shard)) this.#shards.set(shard, this.tree.open(path));
    const data = await (this.#shards.get(shard) as Promise<Data>);
    const name = quote(split(path)[1]);
    await refusePointer(data, name);
    if (offset + size <= data.size) return data;
    throw new TensorProtoError(
      "TRUNCATED",
      `the data shard ${name} is cut short: expected at least ${offset + size} bytes, found ${data.size}; copy it again`,
    );
  }

  #loadOf(row: Row): Load {
    const { offset, size, checksum = 0 } = row;
    return async (dtype, shape, request) => {
      const { slice, maxBytes } = request;
      const data = await this.#openShard(row);
      const { number, array } = checkDType(dtype);
      if (array === null) {
        if (slice === undefined) checkSize(size, maxBytes);
        checkSize(size, Math.max(maxBytes, 2 ** 31));
        const proto = convert(await data.read(offset, size), (wasm, input) =>
          wasm.bundleToProto(...input, number, shape, checksum),
        );
        return decode(proto, request);
      }
      const stored = { data, offset, shape, width: widthOf(dtype) };
      const bytes = await fetchElements(stored, slice, maxBytes);
      // The checksum is of the whole tensor.
      if (bytes.length === size) {
        parse(bytes, (wasm, input) => {
          wasm.checkBundleChecksum(...input, checksum);
        });
      }
      return tensorOf(dtype, slice === undefined ? shape : sliceShape(slice, shape), bytes);
    };
  }

  #loadOfSlice(key: string, spec: string): Load {
    return async (dtype, shape, request) => {
      const value = await this.index.get(key, `the slice "${spec}"`);
      const listing = parse(value, (wasm, input) => wasm.listBundleEntry(...input));
      const row = rowsOf(listing, null)[0] as Row;
      if (row.error) throw row.error;
      if (row.dtype !== dtype || String(row.shape) !== String(shape) || row.parts) {
        throw new TensorProtoError(
          "SIZE_MISMATCH",
          `expected ${dtype} [${shape.join(", ")}] in the slice "${spec}", found ${row.dtype} [${row.shape.join(", ")}]`,
        );
      }
      return this.#loadOf(row)(dtype, shape, request);
    };
  }

  #entryOf(row: Row): Entry {
    const { session } = this.index.data;
    if (!row.parts) {
      const fault = this.#findFault(row.shard ?? 0);
      if (fault) row.error ??= within(placeOf(row), fault) as TensorProtoError;
      return new VariableEntry(session, row, this.#loadOf(row));
    }
    const stored = row.parts.map(({ key, spec }) => ({
      slice: parseSlice(spec),
      load: this.#loadOfSlice(key, spec),
    }));
    row.slices = structuredClone(stored.map(({ slice }) => slice));
    return new VariableEntry(session, row, joined(stored));
  }

  async *list(): AsyncGenerator<Entry[]> {
    const { data, blocks } = this.index;
    for (const block of blocks) {
      const bytes = await this.index.read(block);
      const listing = parse(bytes, (wasm, input) => wasm.listBundleBlock(...input));
      data.session.progress(block.offset + block.size, data.size);
      yield rowsOf(listing, null).map((row) => this.#entryOf(row));
    }
    data.session.progress(data.size, data.size);
  }
}

export function openBundle(index: Table, shardCount: number, tree: Tree, path: string): Contents {
  const bundle = new Bundle(index, shardCount, tree, path.replace(/\.index$/, ""));
  return { format: "checkpoint-v2", list: () => bundle.list() };
}
