// Lays out a ZIP archive whose members are not compressed.
import { files } from "../wasm/files-module.js";
import { crc32, STORED, type WrittenMember } from "./zip.js";

export class ZipWriter {
  readonly #members: WrittenMember[] = [];
  #offset = 0;

  /** Gives the archive's next bytes: a header, and then the member's own pieces. */
  add(name: string, pieces: Uint8Array[]): Uint8Array[] {
    const crc = pieces.reduce((before, piece) => crc32(piece, before), 0);
    const size = pieces.reduce((sum, { length }) => sum + length, 0);
    const member = { name, method: STORED, crc, size, storedSize: size, offset: this.#offset };
    const header = files.call((wasm) => wasm.writeZipHeader(member));
    this.#members.push(member);
    this.#offset += header.length + size;
    return [header, ...pieces];
  }

  /** Gives the archive's last bytes. */
  directory(): Uint8Array {
    return files.call((wasm) => wasm.writeZipDirectory(this.#members, this.#offset));
  }
}
