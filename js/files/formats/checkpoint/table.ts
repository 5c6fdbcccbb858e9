// Fetches the blocks of a checkpoint's table that src/formats/checkpoint/table.h names.
import { TensorProtoError } from "../../../base/errors.js";
import { parse } from "../../../wasm/files-module.js";
import { readTail } from "../../listing/probe.js";
import type { RawListing } from "../../listing/raw.js";
import { type Row, rowsOf } from "../../listing/rows.js";
import { checkInflatedSize } from "../../../io/compression.js";
import { type Data, part, type Range } from "../../../io/data.js";

/** The blocks that were used last are kept up to this size. A V1 block can hold a whole tensor. */
const MAX_KEPT_BYTES = 16 << 20;

type Block = Range & { lastKey: string };

/** A block's bytes, and its rows by their keys in hexadecimal. */
interface Listed {
  bytes: Uint8Array;
  rows: Map<string, Row>;
}

async function readBlock(data: Data, { offset, size }: Range): Promise<Uint8Array> {
  const stored = await data.read(offset, size);
  const block = parse(stored, (wasm, input) => wasm.openBlock(...input));
  const content = stored.subarray(0, block.size);
  if (!block.isSnappy) return content;
  checkInflatedSize(data, block.plainSize);
  const { snappyUncompress } = await import("hysnappy");
  try {
    return snappyUncompress(content, block.plainSize);
  } catch (cause) {
    throw new TensorProtoError(
      "MALFORMED",
      "a Snappy block of the checkpoint's table does not decompress; the file is damaged: copy it again",
      { offset, cause },
    );
  }
}

/** Finds keys in a table, without going through a block for each. */
export class Finder {
  readonly #kept = new Map<Block, Promise<Listed>>();
  #keptBytes = 0;

  constructor(
    readonly table: Table,
    readonly list: (block: Uint8Array) => RawListing,
  ) {}

  /** `key` is in hexadecimal. */
  async find(key: string): Promise<{ row: Row; bytes: Uint8Array } | undefined> {
    const block = this.table.blockOf(key);
    if (!block) return undefined;
    const { bytes, rows } = await this.#listed(block);
    const row = rows.get(key);
    return row && { row, bytes };
  }

  async #read(block: Block): Promise<Listed> {
    const bytes = await this.table.read(block);
    const rows = rowsOf(this.list(bytes), null);
    return { bytes, rows: new Map(rows.map((row) => [row.name, row])) };
  }

  #listed(block: Block): Promise<Listed> {
    const known = this.#kept.get(block);
    if (known) return known;
    const listed = this.#read(block);
    this.#kept.set(block, listed);
    this.#keptBytes += block.size;
    // A read that failed may succeed next time.
    listed.catch(() => this.#drop(block));
    for (const oldest of this.#kept.keys()) {
      if (this.#keptBytes <= MAX_KEPT_BYTES) break;
      this.#drop(oldest);
    }
    return listed;
  }

  #drop(block: Block): void {
    if (this.#kept.delete(block)) this.#keptBytes -= block.size;
  }
}

export function notInTable(what: string): TensorProtoError {
  return new TensorProtoError(
    "MALFORMED",
    `expected ${what} in the checkpoint's table, found none: save the checkpoint again`,
  );
}

export class Table {
  readonly #values = new Finder(this, (block) =>
    parse(block, (wasm, input) => wasm.listBlockKeys(...input)),
  );

  private constructor(
    readonly data: Data,
    readonly blocks: Block[],
  ) {}

  static async open(data: Data): Promise<Table> {
    const index = parse(await readTail(data), (wasm, input) =>
      wasm.readFooter(...input, data.size),
    );
    const blocks = parse(await readBlock(data, index), (wasm, input) =>
      wasm.readIndexBlock(...input, data.size),
    );
    return new Table(data, blocks);
  }

  read(block: Block): Promise<Uint8Array> {
    return readBlock(this.data, block);
  }

  /** The one block that could hold a key. */
  blockOf(key: string): Block | undefined {
    let low = 0;
    let high = this.blocks.length;
    while (low < high) {
      const middle = (low + high) >>> 1;
      if ((this.blocks[middle] as Block).lastKey < key) low = middle + 1;
      else high = middle;
    }
    return this.blocks[low];
  }

  /** The value of a key, which is in hexadecimal. */
  async find(key: string): Promise<Uint8Array | undefined> {
    const found = await this.#values.find(key);
    return found && part(found.bytes, found.row);
  }

  async header(): Promise<Uint8Array> {
    const header = await this.find("");
    if (header) return header;
    throw notInTable("a header");
  }
}
