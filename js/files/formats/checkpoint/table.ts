// Fetches the blocks of a checkpoint's table that src/files/table.h names.
import { TensorProtoError } from "../../../errors.js";
import type { Data } from "../../io/data.js";
import { readTail } from "../../identify.js";
import { parse, part, type Range } from "../../module.js";
import { checkInflatedSize } from "../../io/stream.js";

/** A V1 block can hold a whole tensor, and is then not worth keeping. */
const MAX_KEPT_BLOCK = 4 << 20;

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

export class Table {
  #kept: { block: Range; bytes: Uint8Array } | undefined;

  private constructor(
    readonly data: Data,
    readonly blocks: (Range & { lastKey: string })[],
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

  async read(block: Range): Promise<Uint8Array> {
    if (this.#kept?.block === block) return this.#kept.bytes;
    const bytes = await readBlock(this.data, block);
    if (bytes.length <= MAX_KEPT_BLOCK) this.#kept = { block, bytes };
    return bytes;
  }

  /** The value of a key, which is in hexadecimal. `what` names it if it is missing. */
  async get(key: string, what: string): Promise<Uint8Array> {
    const block = this.blocks.find(({ lastKey }) => lastKey >= key);
    const bytes = block && (await this.read(block));
    const value = bytes && parse(bytes, (wasm, input) => wasm.findInBlock(...input, key));
    if (value) return part(bytes, value);
    throw new TensorProtoError(
      "MALFORMED",
      `expected ${what} in the checkpoint's table, found none: save the checkpoint again`,
    );
  }

  header(): Promise<Uint8Array> {
    return this.get("", "a header");
  }
}
