// The members of a ZIP archive, as files of their own.
import { ZIP_LOCAL_HEADER_BYTES, ZIP_TAIL_BYTES } from "../generated/formats/zip/zip.js";
import { quote, TensorProtoError } from "../base/errors.js";
import { parse } from "../wasm/files-module.js";
import { checkInflatedSize, openStream } from "./compression.js";
import { allocate, Data } from "./data.js";
import { joinData } from "./joined.js";
import { piecesOf } from "./spliced.js";

export interface WrittenMember {
  name: string;
  method: number;
  crc: number;
  size: number;
  storedSize: number;
  /** Of its local header. */
  offset: number;
}

export interface ZipRow extends WrittenMember {
  isEncrypted: boolean;
  /** Its checksum and sizes follow its bytes. */
  hasDescriptor: boolean;
  /** Where the directory states its checksum. */
  crcOffset: number;
  /** Where the next member, or the directory, starts. */
  limit: number;
}

const ZIP_MAGIC = "PK\x03\x04";
export const STORED = 0;
const DEFLATED = 8;
const GZIP_HEADER = [0x1f, 0x8b, DEFLATED, 0, 0, 0, 0, 0, 0, 0];

export const crc32 = (bytes: Uint8Array, before = 0): number =>
  parse(bytes, (wasm, input) => wasm.crc32(...input, before));

/** The checksum of a whole file, which is read a piece at a time. */
export async function crc32Of(data: Data): Promise<number> {
  let crc = 0;
  for await (const piece of piecesOf(data)) crc = crc32(piece, crc);
  return crc;
}

/** A file that may be the content of a member, as a member's `open` and `load` give it. */
export interface MemberData extends Data {
  readonly member?: ZipMember;
}

export class ZipMember {
  constructor(
    readonly archive: Data,
    readonly row: ZipRow,
  ) {}

  get name(): string {
    return this.row.name;
  }

  get size(): number {
    return this.row.size;
  }

  get crc(): number {
    return this.row.crc;
  }

  get isStored(): boolean {
    return this.row.method === STORED;
  }

  /** Where its stored bytes start in the archive. */
  async start(): Promise<number> {
    const { method, isEncrypted, offset, limit, storedSize } = this.row;
    if (isEncrypted || (method !== STORED && method !== DEFLATED)) {
      const found = isEncrypted ? "an encrypted one" : `compression method ${method}`;
      throw new TensorProtoError(
        "UNSUPPORTED",
        `expected a stored or deflated member, found ${found}`,
      );
    }
    const header = await this.archive.read(offset, ZIP_LOCAL_HEADER_BYTES);
    const headerSize = parse(header, (wasm, input) =>
      wasm.measureZipHeader(...input, limit - offset, storedSize),
    );
    return offset + headerSize;
  }

  async #stored(): Promise<Data> {
    return this.archive.part(this.name, await this.start(), this.row.storedSize);
  }

  #own(data: Data): MemberData {
    return Object.assign(data, { member: this });
  }

  /** Fills `target` from the member's start. As a gzip file, it has its checksum checked too. */
  async #inflate(target: Uint8Array): Promise<void> {
    const { name, crc, size } = this.row;
    const { session } = this.archive;
    const gzip = joinData([
      Data.ofBytes(session, name, Uint8Array.from(GZIP_HEADER)),
      await this.#stored(),
      Data.ofBytes(session, name, new Uint8Array(Uint32Array.of(crc, size).buffer)),
    ]);
    const stream = await openStream(gzip, true);
    try {
      const filled = await stream.fill(target);
      const isWhole = target.length === size;
      const excess = isWhole ? await stream.fill(new Uint8Array(1)) : 0;
      if (filled === target.length && excess === 0 && !(isWhole && stream.fault)) return;
      throw (
        stream.fault ??
        new TensorProtoError("MALFORMED", `${quote(name)} does not inflate to its size`)
      );
    } finally {
      await stream.close();
    }
  }

  /** For reading a part, which no checksum covers. A deflated member is inflated from its start. */
  async open(): Promise<Data> {
    if (this.isStored) return this.#own(await this.#stored());
    const inflated = new Data(
      this.archive.session,
      this.name,
      this.size,
      async (target, offset) => {
        checkInflatedSize(this.archive, offset + target.length);
        const start = allocate(offset + target.length);
        await this.#inflate(start);
        target.set(start.subarray(offset));
      },
    );
    return this.#own(inflated);
  }

  #checkCrc(crc: number): void {
    if (crc === this.row.crc) return;
    const message = `${quote(this.name)} fails its checksum: copy the archive again`;
    throw new TensorProtoError("CHECKSUM_MISMATCH", message);
  }

  /** Checks its checksum. A stored member is read a piece at a time. */
  async verify(): Promise<void> {
    if (this.isStored) this.#checkCrc(await crc32Of(await this.#stored()));
    else await this.load();
  }

  /** Loads all of it, and checks its checksum. */
  async load(): Promise<Data> {
    const { name, size } = this.row;
    let bytes: Uint8Array;
    if (this.isStored) {
      bytes = await (await this.#stored()).read(0, size);
      this.#checkCrc(crc32(bytes));
    } else {
      checkInflatedSize(this.archive, size);
      bytes = allocate(size);
      await this.#inflate(bytes);
    }
    return this.#own(Data.ofBytes(this.archive.session, name, bytes));
  }
}

/** Reads only the archive's directory. A member's name is never used as a path. */
export async function listZip(archive: Data): Promise<ZipMember[]> {
  const tailSize = Math.min(archive.size, ZIP_TAIL_BYTES);
  const tail = await archive.read(archive.size - tailSize, tailSize);
  const { offset, size } = parse(tail, (wasm, input) =>
    wasm.findZipDirectory(...input, archive.size),
  );
  const directory = await archive.read(offset, size);
  const rows = parse(directory, (wasm, input) => wasm.readZipDirectory(...input, offset));
  return rows.map((row) => new ZipMember(archive, row));
}

/** The name of the first member, if the bytes start an archive. */
export function firstZipName(head: Uint8Array): string | undefined {
  if (head.length < ZIP_LOCAL_HEADER_BYTES) return undefined;
  const start = new TextDecoder().decode(head.subarray(0, ZIP_MAGIC.length));
  if (start !== ZIP_MAGIC) return undefined;
  const length = new DataView(head.buffer, head.byteOffset).getUint16(26, true);
  return new TextDecoder().decode(head.subarray(ZIP_LOCAL_HEADER_BYTES).subarray(0, length));
}
