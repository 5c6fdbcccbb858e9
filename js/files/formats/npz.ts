// NumPy's .npz files: a ZIP archive with an .npy file for each array.
import { dtypeInfo } from "../../core/dtype-info.js";
import { quote, TensorProtoError, within } from "../../base/errors.js";
import { checkDecodeOptions } from "../../core/options.js";
import { isPacked } from "../listing/packed.js";
import { checkSize } from "../listing/elements.js";
import { type Contents, type Context, type Format, SURE } from "../listing/format.js";
import { brokenEntry } from "../listing/manifest.js";
import { hasMagic } from "../../io/magic.js";
import { HEAD_BYTES, type Probe } from "../listing/probe.js";
import { withChecksum } from "../listing/storage.js";
import type { Entry } from "../listing/types.js";
import { unlistedMember } from "../listing/unlisted.js";
import { eachTensor, refuseName, type Writer } from "../listing/writer.js";
import type { Data } from "../../io/data.js";
import { firstZipName, listZip, type ZipMember } from "../../io/zip.js";
import { ZipWriter } from "../../io/zip-writer.js";
import { listNpy, npyPieces } from "./npy.js";

const EXTENSION = ".npy";
const OTHERS = "other members";
const EMPTY_ZIP = "PK\x05\x06";
const MAX_NAME_BYTES = 0xffff - EXTENSION.length;

/** Has a read go through the member's checksum, unless it can fetch a part alone. */
function throughChecksum(member: ZipMember, name: string, entry: Entry, field: number): Entry {
  const readPart = entry.read.bind(entry);
  const read: Entry["read"] = async (options) => {
    const isPart = options?.slice !== undefined && member.isStored;
    if (isPart || (entry.error && options?.dtype === undefined)) return readPart(options);
    const { maxBytes } = checkDecodeOptions({ maxBytes: options?.maxBytes });
    // The array's own size is checked when it is read; this keeps the member from being loaded first.
    if (options?.slice === undefined) checkSize(member.size - HEAD_BYTES, maxBytes);
    const data = await member.load().catch((error: unknown) => {
      throw within(quote(name), error, null);
    });
    return ((await listNpy(data, name))[field] as Entry).read(options);
  };
  const verify = (): Promise<void> => member.verify();
  return Object.defineProperty(withChecksum(entry, verify), "read", { value: read });
}

async function listMember(archive: Data, member: ZipMember): Promise<Entry[]> {
  const name = member.name.slice(0, -EXTENSION.length);
  try {
    const fields = await listNpy(await member.open(), name);
    return fields.map((entry, field) => throughChecksum(member, name, entry, field));
  } catch (fault) {
    if (!(fault instanceof TensorProtoError) || fault.code === "IO_ERROR") throw fault;
    return [brokenEntry(archive.session, { name, source: "array", dtype: null, shape: [] }, fault)];
  }
}

const isArray = ({ name }: ZipMember): boolean =>
  name.endsWith(EXTENSION) && !name.startsWith("__MACOSX/");

async function open(archive: Data, { warn }: Context): Promise<Contents> {
  const members = (await listZip(archive)).filter(({ name }) => !name.endsWith("/"));
  const arrays = members.filter(isArray);
  const others = members.filter((member) => !isArray(member));
  if (others.length > 0) {
    const message = `${others.length} of the archive's members are not .npy files, and are left out`;
    warn({ code: "LEFT_OUT", message });
  }
  return {
    format: "npz",
    async *list(findings) {
      findings.addUnlisted(others.map((member) => unlistedMember(OTHERS, member)));
      for (const [position, member] of arrays.entries()) {
        yield await listMember(archive, member);
        archive.session.progress((archive.size * (position + 1)) / arrays.length, archive.size);
      }
    },
  };
}

function sniff({ head, path }: Probe): number {
  const first = firstZipName(head);
  if (first?.endsWith(EXTENSION)) return SURE.byHead;
  if (!/\.npz$/i.test(path)) return SURE.not;
  return first !== undefined || hasMagic(head, EMPTY_ZIP) ? SURE.byHead : SURE.byName;
}

const writer: Writer = {
  name: "npz",
  extensions: [".npz"],
  has(dtype) {
    const { numpy, isQuantized } = dtypeInfo(dtype);
    return dtype === "string" || (numpy !== null && !isQuantized && !isPacked(dtype));
  },
  async write(output, items) {
    const sink = await output.create();
    const zip = new ZipWriter();
    await eachTensor(items, async (tensor, { name }) => {
      if (name.includes("\0") || new TextEncoder().encode(name).length > MAX_NAME_BYTES)
        refuseName(".npz", `with a zero byte, or of more than ${MAX_NAME_BYTES} bytes`);
      let pieces: Uint8Array[];
      try {
        pieces = npyPieces(tensor);
      } catch (error) {
        throw within(quote(name), error);
      }
      for (const piece of zip.add(name + EXTENSION, pieces)) await sink.write(piece);
    });
    await sink.write(zip.directory());
  },
};

export const npz: Format<readonly ["npz"]> = {
  names: ["npz"],
  besides: [OTHERS],
  sniff,
  open,
  writer,
};
