// Where a checkpoint's variables lie, and the checksums in its table that change with them.
import { dtypeInfo } from "../../../core/dtype-info.js";
import { checkBytes, checkTensorTypes } from "../../../base/check.js";
import { TensorProtoError } from "../../../base/errors.js";
import { files, parse } from "../../../wasm/files-module.js";
import type { Slice } from "../../../base/types.js";
import { slice as cut } from "../../../ops/select.js";
import { type Data, part, type Range } from "../../../io/data.js";
import { piecesOf, spliced, uint32Bytes } from "../../../io/spliced.js";
import type { Row } from "../../listing/rows.js";
import { type Cover, type Edit, type Storage, unpatchable } from "../../listing/storage.js";
import { Finder, notInTable, type Table } from "./table.js";

const CHECKSUM_BYTES = 4;

/** Replaces bytes inside the values of a table. */
export class TableEditor {
  readonly #values: Finder;
  readonly #covers = new Map<Range, Cover>();

  constructor(readonly table: Table) {
    this.#values = new Finder(table, (block) =>
      parse(block, (wasm, input) => wasm.listBlockKeys(...input)),
    );
  }

  /** A block ends with the checksum of all that comes before in it. */
  async #coverOf(block: Range): Promise<Cover> {
    const known = this.#covers.get(block);
    if (known) return known;
    const { data } = this.table;
    const stored = await data.read(block.offset, block.size);
    if (parse(stored, (wasm, input) => wasm.openBlock(...input)).isSnappy) {
      throw unpatchable("the checkpoint's table is compressed");
    }
    const covered = block.size - CHECKSUM_BYTES;
    const cover: Cover = async (splices) => {
      const content = await spliced(data, splices).read(block.offset, covered);
      const bytes = uint32Bytes(parse(content, (wasm, input) => wasm.checksum(...input)));
      return [{ data, offset: block.offset + covered, size: CHECKSUM_BYTES, bytes }];
    };
    this.#covers.set(block, cover);
    return cover;
  }

  /** `key` is in hexadecimal. `find` gives the range in its value that `bytes` replace. */
  async edit(key: string, find: (value: Uint8Array) => Range, bytes: Uint8Array): Promise<Edit> {
    const block = this.table.blockOf(key);
    const found = await this.#values.find(key);
    if (!block || !found) throw notInTable("a variable");
    const { offset, size } = find(part(found.bytes, found.row));
    if (size !== bytes.length) throw unpatchable("its size in the table would change");
    const start = block.offset + found.row.offset;
    const cover = await this.#coverOf(block);
    return { data: this.table.data, offset: start + offset, size, bytes, cover };
  }
}

export const hexKeyOf = (name: string): string =>
  Array.from(new TextEncoder().encode(name), (byte) => byte.toString(16).padStart(2, "0")).join("");

/** For a V2 variable or slice. `find` gives its row in the index, and the shard that holds it. */
export function bundleStorage(
  index: TableEditor,
  key: string,
  find: () => Promise<{ row: Row; shard: Data }>,
): Storage {
  const findChecksum = (value: Uint8Array): Range =>
    parse(value, (wasm, input) => wasm.findBundleChecksum(...input));
  return {
    async editsFor(tensor) {
      const { row, shard } = await find();
      const checked = checkTensorTypes(tensor);
      const { stored, checksum } = files.call((wasm, host) =>
        wasm.writeBundleData(host.hold(checked)),
      );
      if (stored.byteLength !== row.size) {
        throw unpatchable("its strings would take another number of bytes");
      }
      return [
        { data: shard, offset: row.offset, size: row.size, bytes: checkBytes(stored) },
        await index.edit(key, findChecksum, uint32Bytes(checksum)),
      ];
    },
  };
}

/** For a V1 slice, whose values lie in the table itself. */
export function savedSliceStorage(shard: TableEditor, key: string): Storage {
  return {
    async editsFor({ dtype, data }) {
      const { number, isNumeric } = dtypeInfo(dtype);
      if (!isNumeric) throw unpatchable("its values are not numbers");
      const findValues = (value: Uint8Array): Range =>
        parse(value, (wasm, input) => wasm.findSavedValues(...input, number));
      return [await shard.edit(key, findValues, checkBytes(data))];
    },
  };
}

/** For a variable that is stored in slices. */
export function slicedStorage(parts: { slice: Slice; storage: Storage }[]): Storage {
  return {
    async editsFor(tensor) {
      const edits: Edit[] = [];
      for (const { slice, storage } of parts) {
        edits.push(...(await storage.editsFor(cut(tensor, slice))));
      }
      return edits;
    },
  };
}

/** Checks the checksum of a variable of numbers, however large it is. */
export async function verifyInPieces(shard: Data, { offset, size, checksum }: Row): Promise<void> {
  let found = parse(new Uint8Array(), (wasm, input) => wasm.checksum(...input));
  for await (const piece of piecesOf(shard.part(shard.name, offset, size)))
    found = parse(piece, (wasm, input) => wasm.checksumAfter(...input, found));
  if (found === checksum) return;
  const message = "its bytes fail their checksum: copy the checkpoint again";
  throw new TensorProtoError("CHECKSUM_MISMATCH", message);
}
