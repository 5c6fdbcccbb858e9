// Files that are one protobuf message, bare or in gRPC frames.
import { quote, TensorProtoError } from "../../../errors.js";
import { decodeSlice } from "../../../slices.js";
import { decodeTensorInfo, type TensorInfo } from "../../../tensor-info.js";
import { Data, type Session } from "../../io/data.js";
import { MessageEntry, type Store } from "../../entry.js";
import { within } from "../../faults.js";
import type { Contents } from "../../file.js";
import { unknownFormat } from "../../identify.js";
import { type Frame, type MessageKind, MESSAGES, parse, part } from "../../module.js";
import { type RawListing, type RawSignature, rowsOf } from "../../rows.js";
import { compressionOf, inflateWhole } from "../../io/stream.js";
import type { Entry, FileFormat, MetaGraph, Signature } from "../../types.js";

export type MessageFormat = FileFormat & MessageKind;

/** protobuf's own limit. */
const MAX_MESSAGE_BYTES = 2 ** 31 - 1;
/** Of the frame that ends a gRPC-Web response. */
const TRAILER_FLAG = 0x80;

export function readMessage(data: Data): Promise<Uint8Array> {
  if (data.size <= MAX_MESSAGE_BYTES) return data.read(0, data.size);
  throw new TensorProtoError(
    "LIMIT_EXCEEDED",
    `expected a protobuf message below the limit of 2 GiB, found ${data.size} bytes`,
  );
}

function signatureOf(bytes: Uint8Array, raw: RawSignature): Signature {
  const infos = (list: RawSignature["inputs"]): Record<string, TensorInfo> =>
    Object.fromEntries(
      list.map((info) => {
        try {
          return [info.name, decodeTensorInfo(part(bytes, info))];
        } catch (error) {
          throw within(`signature ${quote(raw.name)}, ${quote(info.name)}`, error, info.offset);
        }
      }),
    );
  const { name, methodName } = raw;
  return { name, methodName, inputs: infos(raw.inputs), outputs: infos(raw.outputs) };
}

function metaGraphsOf(bytes: Uint8Array, listing: RawListing): MetaGraph[] {
  return listing.metaGraphs.map(({ signatures, ...rest }) => ({
    ...rest,
    signatures: Object.fromEntries(signatures.map((raw) => [raw.name, signatureOf(bytes, raw)])),
  }));
}

function guessFormat(bytes: Uint8Array): MessageFormat {
  const kind = MESSAGES[parse(bytes, (wasm, input) => wasm.identifyMessage(...input))];
  if (kind === "unknown") throw unknownFormat();
  return kind as MessageFormat;
}

function list(bytes: Uint8Array, format: MessageFormat): RawListing {
  try {
    return parse(bytes, (wasm, input) => wasm.listMessage(...input, MESSAGES.indexOf(format)));
  } catch (error) {
    const isCut = error instanceof TensorProtoError && error.code === "TRUNCATED";
    throw within(`the ${format} file is ${isCut ? "cut short or damaged" : "not readable"}`, error);
  }
}

interface Message extends Contents {
  format: MessageFormat;
  list(): Entry[][];
}

/** `record` numbers one of several messages. `base` is null if the user never saw these bytes. */
export function openMessage(
  session: Session,
  bytes: Uint8Array,
  format = guessFormat(bytes),
  { record, base = 0 }: { record?: number; base?: number | null } = {},
): Message {
  const listing = list(bytes, format);
  const rows = rowsOf(listing, base);
  // There are no other tensors to save by going on.
  if (format === "tensor" && record === undefined && rows[0]?.error) throw rows[0].error;
  const store: Store = {
    session,
    lend: (range, use) => Promise.resolve(use(part(bytes, range))),
  };
  const entries = rows.map((row) => new MessageEntry(store, Object.assign(row, { record })));
  return {
    format,
    metaGraphs: metaGraphsOf(bytes, listing),
    modelSpec: listing.modelSpec,
    tensorInfo: format === "tensor-info" ? decodeTensorInfo(bytes) : undefined,
    tensorSlice: format === "tensor-slice" ? decodeSlice(bytes) : undefined,
    list: () => [entries],
  };
}

/** The first frame says what the file is. If there are several, each one is a record. */
export async function openFrames(data: Data, format?: MessageFormat): Promise<Contents> {
  const bytes = await readMessage(data);
  const frameAt = (offset: number): Frame =>
    parse(bytes, (wasm, input) => wasm.readFrame(...input, offset));
  const openFrame = async (frame: Frame, as?: MessageFormat, record?: number): Promise<Message> => {
    const stored = part(bytes, frame);
    if (!frame.isCompressed) {
      return openMessage(data.session, stored, as, { record, base: frame.offset });
    }
    const message = await inflateWhole(Data.ofBytes(data.session, data.name, stored));
    return openMessage(data.session, message, as, { record, base: null });
  };

  const start = frameAt(0);
  const end = start.offset + start.size;
  const isAlone = end === bytes.length || bytes[end] === TRAILER_FLAG;
  const first = await openFrame(start, format, isAlone ? undefined : 0);
  return {
    ...first,
    compression: start.isCompressed ? compressionOf(part(bytes, start)) : null,
    isStreamed: !isAlone,
    async *list() {
      yield* first.list();
      for (let at = end, record = 1; at < bytes.length;) {
        const frame = frameAt(at);
        at = frame.offset + frame.size;
        if (!frame.isTrailer) yield* (await openFrame(frame, first.format, record++)).list();
      }
    },
  };
}
