// Turns changes to the members of a ZIP archive into changes to the archive.
import { ZIP_LOCAL_CRC_OFFSET } from "../../generated/formats/zip/zip.js";
import { Data } from "../../io/data.js";
import { joinData } from "../../io/joined.js";
import { requireNode } from "../../io/node.js";
import { piecesOf, type Splice, spliced, uint32Bytes } from "../../io/spliced.js";
import { crc32Of, listZip, type WrittenMember, type ZipMember } from "../../io/zip.js";
import { files } from "../../wasm/files-module.js";
import { putAside } from "./aside.js";

const CRC_BYTES = 4;

type Changes = Map<ZipMember, Splice[]>;

function spliceOf(data: Data, offset: number, size: number, bytes: Uint8Array): Splice {
  return { data, offset, size, content: Data.ofBytes(data.session, data.name, bytes) };
}

/** The old checksum is checked, since a new one would hide any damage. */
async function patchedContent(member: ZipMember, splices: Splice[]): Promise<Data> {
  if (!member.isStored) return spliced(await member.load(), splices);
  await member.verify();
  return spliced(await member.open(), splices);
}

/** Besides the directory, its header or the descriptor after it states a member's checksum. */
async function placesOfChecksum(member: ZipMember, start: number): Promise<number[]> {
  const { crc, crcOffset, offset, storedSize, hasDescriptor } = member.row;
  const end = start + storedSize;
  // A descriptor may or may not start with a signature.
  const candidates = [
    offset + ZIP_LOCAL_CRC_OFFSET,
    ...(hasDescriptor ? [end, end + CRC_BYTES] : []),
  ];
  const places = [crcOffset];
  for (const place of candidates) {
    const stated = await member.archive.read(place, CRC_BYTES);
    if (String(stated) === String(uint32Bytes(crc))) places.push(place);
  }
  return places;
}

async function patchInPlace(archive: Data, changes: Changes): Promise<Splice[]> {
  const patches: Splice[][] = [];
  for (const [member, splices] of changes) {
    const crc = uint32Bytes(await crc32Of(await patchedContent(member, splices)));
    const start = await member.start();
    const places = await placesOfChecksum(member, start);
    patches.push(
      splices.map((splice) => ({ ...splice, data: archive, offset: start + splice.offset })),
      places.map((place) => spliceOf(archive, place, CRC_BYTES, crc)),
    );
  }
  return patches.flat();
}

function deflated(content: Data): AsyncIterable<Uint8Array> {
  const { pipeline } = requireNode().getBuiltinModule("node:stream");
  const deflater = requireNode().getBuiltinModule("node:zlib").createDeflateRaw();
  // The deflater keeps what it is given. A failure shows where its output is read.
  async function* copies(): AsyncGenerator<Uint8Array> {
    for await (const piece of piecesOf(content)) yield piece.slice();
  }
  return pipeline(copies, deflater, () => undefined);
}

async function* restored(changes: Changes) {
  for (const [member, splices] of changes) {
    const content = await patchedContent(member, splices);
    const facts = { oldOffset: member.row.offset, crc: await crc32Of(content), size: content.size };
    const pieces = member.isStored ? piecesOf(content) : deflated(content);
    yield [facts, pieces] as [typeof facts, typeof pieces];
  }
}

/** Members that change their size move those after them, so the directory is written anew. */
async function rebuild(archive: Data, changes: Changes): Promise<Splice[]> {
  const { session, name } = archive;
  const kept = await putAside(session, restored(changes));
  const byOffset = new Map(kept.map((each) => [each.oldOffset, each]));
  const splices: Splice[] = [];
  const rows: WrittenMember[] = [];
  let shift = 0;
  let end = 0;
  for (const { row } of await listZip(archive)) {
    const changed = byOffset.get(row.offset);
    const moved = { ...row, offset: row.offset + shift };
    end = row.limit;
    if (!changed) {
      rows.push(moved);
      continue;
    }
    const written = {
      ...moved,
      crc: changed.crc,
      size: changed.size,
      storedSize: changed.content.size,
    };
    const header = files.call((wasm) => wasm.writeZipHeader(written));
    const content = joinData([Data.ofBytes(session, name, header), changed.content]);
    const size = row.limit - row.offset;
    rows.push(written);
    splices.push({ data: archive, offset: row.offset, size, content });
    shift += content.size - size;
  }
  const directory = files.call((wasm) => wasm.writeZipDirectory(rows, end + shift));
  return [...splices, spliceOf(archive, end, archive.size - end, directory)];
}

export function patchArchive(archive: Data, changes: Changes): Promise<Splice[]> {
  const keepsSizes = [...changes].every(
    ([member, splices]) =>
      member.isStored && splices.every(({ size, content }) => size === content.size),
  );
  return keepsSizes ? patchInPlace(archive, changes) : rebuild(archive, changes);
}
