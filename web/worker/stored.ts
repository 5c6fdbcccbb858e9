// The bytes behind the tensor on show.
import { encode, type Tensor } from "tensorproto";
import type { ByteSource } from "tensorproto/files";
import type { Fault } from "../display/types.js";
import type { Item } from "./catalog.js";
import { explain, type Explanation } from "./explain.js";

export interface Stored extends Explanation {
  size: number;
  read: ByteSource["read"];
  /** The bytes in memory, if they are those of a TensorProto. */
  proto: Uint8Array | null;
}

const MAX_BROKEN_BYTES = 1 << 29;

function fromProto(proto: Uint8Array, ...notes: string[]): Stored {
  const explanation = explain(proto);
  return {
    ...explanation,
    notes: [...notes, ...explanation.notes],
    size: proto.length,
    read: (offset, length) => Promise.resolve(proto.slice(offset, offset + length)),
    proto,
  };
}

/** A file that could not be opened is explained as a TensorProto only if the library took it for one. */
async function asTensorProto(source: ByteSource, fault: Fault): Promise<Stored | null> {
  if (source.size === 0 || source.size > MAX_BROKEN_BYTES) return null;
  if (fault.code === "WRONG_FORMAT") return null;
  const stored = fromProto(await source.read(0, source.size));
  return JSON.stringify(stored.fault) === JSON.stringify(fault) ? stored : null;
}

/** `null` if a fault lies in bytes that cannot be shown, such as those inside a compressed file. */
export async function storedBytes(
  item: Item,
  tensor: Tensor | null,
  isNested: boolean,
): Promise<Stored | null> {
  const proto = isNested ? null : await item.entry?.bytes().catch(() => null);
  if (proto) return fromProto(proto);
  if (tensor) {
    const note =
      "These bytes are not from the file: they are this tensor as TensorFlow would serialize it.";
    return fromProto(encode(tensor), note);
  }
  const { sources, file } = item.origin;
  const [source] = sources;
  if (!item.fault || !source || sources.length > 1 || file?.compression) return null;
  const attempt = file ? null : await asTensorProto(source, item.fault);
  if (attempt) return attempt;
  const read: Stored["read"] = (offset, length) => source.read(offset, length);
  return {
    spans: [],
    legend: [],
    notes: [],
    fault: item.fault,
    size: source.size,
    read,
    proto: null,
  };
}
