// Chooses the reader for a file.
import { quote, TensorProtoError, unexpected } from "../errors.js";
import { checkObject } from "../runtime/check.js";
import { openCheckpoint, withVariables } from "./formats/checkpoint/open.js";
import { allocate, Data, Session } from "./io/data.js";
import { type Contents, OpenFile } from "./file.js";
import { HEAD_BYTES, identify, identifyEnds, unknownFormat } from "./identify.js";
import { locate } from "./locate.js";
import {
  type MessageFormat,
  openFrames,
  openMessage,
  readMessage,
} from "./formats/protobuf/message.js";
import type { Container } from "./module.js";
import { openNpy } from "./formats/npy.js";
import { openRecords, RECORD_KINDS } from "./formats/tfrecord.js";
import { inflateWhole, openStream } from "./io/stream.js";
import { openTree, type Tree } from "./io/tree.js";
import {
  type FileFormat,
  type FileSource,
  FORMATS,
  type OpenOptions,
  type TensorFile,
} from "./types.js";

/** No bytes at all are a TFRecord file of no records, unless the name says otherwise. */
const NEVER_EMPTY = /\.(pb|pbtxt|txtpb|textproto|json|npy|index|meta|ckpt|grpc)$/i;

interface Target {
  tree: Tree;
  path: string;
  format: FileFormat | undefined;
}

/** The container to read, given the one that the file looks like. */
function choose(found: Container, { path, format }: Target): Container {
  if (found === "gzip" || found === "zlib") return found;
  if (format === undefined) {
    if (found !== "unknown") return found;
    // A damaged file gets a better message from the reader that its name points to.
    if (path.endsWith(".index")) return "table";
    return /\.(tfrecords?|tfevents)\b[^/]*$/.test(path) ? "tfrecord" : found;
  }
  if (format === "npy") return format;
  if (format === "tensor-stream") return "stream";
  if (format in RECORD_KINDS) return "tfrecord";
  if (format.startsWith("checkpoint")) return "table";
  return found === "text" || found === "json" || found === "grpc" ? found : "message";
}

async function openPlain(data: Data, container: Container, target: Target): Promise<Contents> {
  const { tree, path, format } = target;
  const messageFormat = format as MessageFormat | undefined;
  switch (container) {
    case "npy":
      return openNpy(data);
    case "table":
      return openCheckpoint(data, tree, path, format);
    case "tfrecord":
    case "stream":
      return openRecords({ data, isCompressed: false, isStream: container === "stream" }, format);
    case "grpc":
      return openFrames(data, messageFormat);
    case "text":
    case "json":
      return (await import("./formats/protobuf/text.js")).openText(data, messageFormat);
    case "message":
      return openMessage(data.session, await readMessage(data), messageFormat);
    default:
      throw unknownFormat();
  }
}

/** Records are inflated as they are listed, and anything else at once. */
async function openCompressed(data: Data, target: Target): Promise<Contents> {
  const stream = await openStream(data, true);
  const buffer = allocate(HEAD_BYTES);
  const head = buffer.subarray(0, await stream.fill(buffer));
  const container = choose(identifyEnds(head), target);
  if (container === "tfrecord" || container === "stream") {
    const file = { data, isCompressed: true, isStream: container === "stream" };
    return openRecords(file, target.format);
  }
  if (stream.fault) throw stream.fault;
  if (container === "unknown") throw unknownFormat("compressed bytes of no known format");
  if (container === "gzip" || container === "zlib") {
    throw new TensorProtoError("UNSUPPORTED", "the file is compressed twice: decompress it once");
  }
  const inflated = Data.ofBytes(data.session, data.name, await inflateWhole(data));
  return openPlain(inflated, container, target);
}

function checkOptions(options: unknown): OpenOptions {
  const { format, signal, onProgress } = checkObject(options, "options") as OpenOptions;
  if (format !== undefined && !FORMATS.includes(format)) {
    unexpected(`format as one of ${FORMATS.join(", ")}`, format);
  }
  if (signal !== undefined && !("throwIfAborted" in Object(signal))) {
    unexpected("signal as an AbortSignal", signal);
  }
  if (onProgress !== undefined && typeof onProgress !== "function") {
    unexpected("onProgress as a function", onProgress);
  }
  return { format, signal, onProgress };
}

/** Recognises a file, a model or a checkpoint by its content, and gives access to its tensors. */
export async function open(source: FileSource, options: OpenOptions = {}): Promise<TensorFile> {
  const session = new Session(checkOptions(options));
  session.check();
  const { tree, path: given } = openTree(session, source);
  const path = await locate(tree, given);
  const target = { tree, path, format: session.options.format };
  const data = await tree.open(path);
  if (data.size === 0 && target.format === undefined && NEVER_EMPTY.test(path)) {
    const message = `${quote(path)} is empty: copy or export it again`;
    throw new TensorProtoError("TRUNCATED", message);
  }
  const container = choose(await identify(data), target);
  const contents =
    container === "gzip" || container === "zlib"
      ? { ...(await openCompressed(data, target)), compression: container }
      : await openPlain(data, container, target);
  const isModel = contents.format === "saved-model";
  return new OpenFile(session, isModel ? withVariables(contents, tree, path) : contents);
}
