// Files that are one protobuf message, bare or in gRPC frames.
import { encode } from "../../../core/codec.js";
import { type MessageKind, MESSAGES } from "../../../generated/formats/protobuf/messages.js";
import type { Bindings } from "../../../generated/files.js";
import { TensorProtoError, within } from "../../../base/errors.js";
import { toStoredSpec } from "../../../signatures/model-spec.js";
import { readSignature } from "../../../signatures/stored.js";
import { decodeSlice } from "../../../core/slices.js";
import { decodeTensorInfo } from "../../../core/tensor-info.js";
import { MessageEntry, type Store } from "../../listing/entry.js";
import type { Findings } from "../../listing/findings.js";
import type { Contents } from "../../listing/format.js";
import { parse } from "../../../wasm/files-module.js";
import { unknownFormat } from "../../listing/probe.js";
import type { RawListing } from "../../listing/raw.js";
import { rowsOf } from "../../listing/rows.js";
import { type Storage, withStorage } from "../../listing/storage.js";
import type { Entry, FileFacts, MetaGraph, Unlisted } from "../../listing/types.js";
import { unlistedFile, unlistedValue, withOperations } from "../../listing/unlisted.js";
import { compressionOf, inflateWhole } from "../../../io/compression.js";
import { Data, part, type Range } from "../../../io/data.js";
import type { Session } from "../../../io/session.js";
import type { VariableUses } from "../checkpoint/routes.js";
import { lengthsCover } from "./lengths.js";

type Frame = ReturnType<Bindings["readFrame"]>;

/** protobuf's own limit. */
export const MAX_MESSAGE_BYTES = 2 ** 31 - 1;
/** Of the frame that ends a gRPC-Web response. */
const TRAILER_FLAG = 0x80;

export function readMessage(data: Data): Promise<Uint8Array> {
  if (data.size <= MAX_MESSAGE_BYTES) return data.read(0, data.size);
  throw new TensorProtoError(
    "LIMIT_EXCEEDED",
    `expected a protobuf message below the limit of 2 GiB, found ${data.size} bytes`,
  );
}

function metaGraphsOf(bytes: Uint8Array, listing: RawListing): MetaGraph[] {
  return listing.metaGraphs.map(({ signatures, ...rest }) => ({
    ...rest,
    signatures: Object.fromEntries(signatures.map((raw) => [raw.name, readSignature(bytes, raw)])),
  }));
}

function guessFormat(bytes: Uint8Array): MessageKind {
  const kind = MESSAGES[parse(bytes, (wasm, input) => wasm.identifyMessage(...input))];
  if (kind === undefined || kind === "unknown") throw unknownFormat();
  return kind;
}

function list(bytes: Uint8Array, format: MessageKind): RawListing {
  try {
    return parse(bytes, (wasm, input) => wasm.listMessage(...input, MESSAGES.indexOf(format)));
  } catch (error) {
    const isCut = error instanceof TensorProtoError && error.code === "TRUNCATED";
    throw within(`the ${format} file is ${isCut ? "cut short or damaged" : "not readable"}`, error);
  }
}

export interface Message extends Contents {
  format: MessageKind;
  /** Its graph has variables, whose values lie in a checkpoint. */
  hasVariables: boolean;
  findUses: () => VariableUses;
}

/** A graph that cannot be followed only leaves its variables with their shorter names. */
function usesIn(model: Uint8Array): VariableUses {
  try {
    const uses = parse(model, (wasm, input) => wasm.findVariableUses(...input));
    return new Map(uses.map(({ object, ...use }) => [object, use]));
  } catch (error) {
    if (error instanceof TensorProtoError) return new Map();
    throw error;
  }
}

type Facts = Pick<FileFacts, "metaGraphs" | "modelSpec" | "tensorInfo" | "tensorSlice">;

function unlistedFacts({ metaGraphs, modelSpec, tensorInfo, tensorSlice }: Facts): Unlisted[] {
  const signatures = metaGraphs.flatMap(({ tags, signatures }, position) =>
    Object.values(signatures).map((each) =>
      unlistedValue(
        "signatures",
        { ...each, tags },
        position > 0 ? `${position}/${each.name}` : each.name,
      ),
    ),
  );
  const others = { "model spec": modelSpec, TensorInfo: tensorInfo, slice: tensorSlice };
  const present = Object.entries(others).filter(([, value]) => value !== undefined);
  return [...signatures, ...present.map(([what, value]) => unlistedValue(what, value))];
}

/** A constant is replaced whole, since TensorFlow may have stored it in a shorter form. */
function constantStorages(data: Data, bytes: Uint8Array): (tensor: Range) => Storage {
  const cover = lengthsCover(data, () => Promise.resolve(bytes));
  return ({ offset, size }) => ({
    editsFor(tensor) {
      const storage = tensor.dtype === "string" ? "fields" : "content";
      return [{ data, offset, size, bytes: encode(tensor, { storage }), cover }];
    },
  });
}

/** Nothing says what a field means that our schema lacks, so only all the bytes show it unchanged. */
function unknownParts(session: Session, bytes: Uint8Array): Unlisted[] {
  if (bytes.length === 0) return [];
  if (parse(bytes, (wasm, input) => wasm.isPlainlyMessage(...input))) return [];
  return [
    unlistedFile("unknown parts", "", () => Promise.resolve(Data.ofBytes(session, "", bytes))),
  ];
}

interface Origin {
  /** It numbers one of several messages. */
  record?: number;
  /** Where the bytes start in their file, or null if the user never saw them. */
  base?: number | null;
  /** The file, if the bytes are all of it. */
  data?: Data;
}

export function openMessage(
  session: Session,
  bytes: Uint8Array,
  format = guessFormat(bytes),
  { record, base = 0, data }: Origin = {},
): Message {
  const listing = list(bytes, format);
  const rows = rowsOf(listing, base);
  // There are no other tensors to save by going on.
  if (format === "tensor" && record === undefined && rows[0]?.error) throw rows[0].error;
  const store: Store = {
    session,
    lend: (range, use) => Promise.resolve(use(part(bytes, range))),
  };
  const storageAt = data && constantStorages(data, bytes);
  const entries = rows.map((row): Entry => {
    const entry = new MessageEntry(store, Object.assign(row, { record }));
    return storageAt && row.source === "const" ? withStorage(entry, storageAt(row)) : entry;
  });
  const facts: Facts = {
    metaGraphs: metaGraphsOf(bytes, listing),
    modelSpec: listing.modelSpec && toStoredSpec(listing.modelSpec),
    tensorInfo: format === "tensor-info" ? decodeTensorInfo(bytes) : undefined,
    tensorSlice: format === "tensor-slice" ? decodeSlice(bytes) : undefined,
  };
  const describe = async () => (await import("./operations.js")).operationsIn(bytes, format);
  const rest = [...withOperations(listing.unlisted, describe), ...unlistedFacts(facts)];
  return {
    ...facts,
    format,
    hasVariables: listing.hasVariables,
    findUses: () => usesIn(bytes),
    list(findings: Findings) {
      findings.addUnlisted([...rest, ...unknownParts(session, bytes)]);
      return [entries];
    },
  };
}

/** The first frame says what the file is. If there are several, each one is a record. */
export async function openFrames(data: Data, format?: MessageKind): Promise<Message> {
  const bytes = await readMessage(data);
  const frameAt = (offset: number): Frame =>
    parse(bytes, (wasm, input) => wasm.readFrame(...input, offset));
  const openFrame = async (frame: Frame, as?: MessageKind, record?: number): Promise<Message> => {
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
    async *list(findings) {
      yield* first.list(findings);
      if (isAlone) return;
      findings.addRecords(1);
      for (let at = end, record = 1; at < bytes.length;) {
        const frame = frameAt(at);
        at = frame.offset + frame.size;
        if (frame.isTrailer) continue;
        yield* (await openFrame(frame, first.format, record++)).list(findings);
        findings.addRecords(1);
      }
    },
  };
}
