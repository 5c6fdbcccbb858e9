// A model's labels and vocabularies, which are a ZIP archive at the end of its file.
import { TensorProtoError } from "../../../base/errors.js";
import type { Data } from "../../../io/data.js";
import { hasMagic } from "../../../io/magic.js";
import { listZip, type ZipMember } from "../../../io/zip.js";
import { checkSize } from "../../listing/elements.js";
import { entryOf } from "../../listing/manifest.js";
import { readTail } from "../../listing/probe.js";
import type { Entry, Unlisted } from "../../listing/types.js";
import { unlistedFile, unlistedMember } from "../../listing/unlisted.js";

const WHAT = "associated files";
/** The record that ends an archive without a comment, and where it describes the directory. */
const ZIP_END = { magic: "PK\x05\x06", size: 22, directorySizeAt: 12, directoryOffsetAt: 16 };

/** An archive that was merely joined on counts its offsets from its own start. */
function archiveIn(data: Data, end: Uint8Array): Data {
  const view = new DataView(end.buffer, end.byteOffset);
  const { directorySizeAt, directoryOffsetAt } = ZIP_END;
  const stated = view.getUint32(directoryOffsetAt, true) + view.getUint32(directorySizeAt, true);
  const start = data.size - ZIP_END.size - stated;
  return start > 0 ? data.part(data.name, start, data.size - start) : data;
}

function entryOfMember(member: ZipMember): Entry {
  const { name, size, archive } = member;
  const description = { name, source: "packed_file" as const, dtype: "string" as const, shape: [] };
  return entryOf(archive.session, description, () => async (_, __, { maxBytes }) => {
    checkSize(size, maxBytes);
    return { dtype: "string", shape: [], data: [await (await member.load()).read(0, size)] };
  });
}

/** The files are `unlisted` too, so that a comparison or a copy of the weights alone accounts for them. */
export async function associatedFiles(
  data: Data,
): Promise<{ entries: Entry[]; unlisted: Unlisted[] }> {
  const end = (await readTail(data)).subarray(-ZIP_END.size);
  if (end.length < ZIP_END.size || !hasMagic(end, ZIP_END.magic))
    return { entries: [], unlisted: [] };
  try {
    const members = await listZip(archiveIn(data, end));
    return {
      entries: members.map(entryOfMember),
      unlisted: members.map((member) => unlistedMember(WHAT, member)),
    };
  } catch (error) {
    if (!(error instanceof TensorProtoError) || error.code !== "MALFORMED") throw error;
    return { entries: [], unlisted: [unlistedFile(WHAT, "", () => Promise.resolve(data))] };
  }
}
