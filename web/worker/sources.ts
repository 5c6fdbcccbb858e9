// Turns what the user gave into files that can be read by ranges.
import { encode, type Tensor } from "tensorproto";
import { type ByteSource, type FileFormat, open } from "tensorproto/files";
import {
  messageFromJson,
  messageFromText,
  TensorProtoSchema,
  toBinary,
} from "tensorproto/messages";
import { type Stamp, Version } from "../display/library.js";
import type { FileChange, PageInput, InputFile, ServedFile } from "../display/types.js";
import { faultOf, plural } from "../display/words.js";
import { messageIn, pastedBytes } from "./paste.js";
import { printedArray } from "./printed-array.js";

export interface Source extends ByteSource {
  /** It is there if the format is known, and need not be guessed. */
  format?: FileFormat;
  served?: {
    etag: string;
    /** Throws unless the server still has these bytes. More may have been appended. */
    verify(): Promise<void>;
  };
}

/** What the sources of one input report to. */
export interface Watcher {
  closed: AbortSignal;
  noteChange(name: string, change: FileChange): void;
}

const PASTE_NAME = "Pasted text";
const TINY_READ_BYTES = 1 << 10;
const AHEAD_BYTES = 1 << 18;
/** The first byte of a TensorProto. */
const DTYPE_TAG = 0x08;

const blobSource = (name: string, blob: Blob): ByteSource => ({
  name,
  size: blob.size,
  async read(offset, length) {
    const range = blob.slice(offset, offset + length);
    const bytes = await range.arrayBuffer().catch((cause: unknown) => {
      const advice = "Open it again, or follow a live log with `tensorproto view`.";
      throw new Error(`${name} has changed or gone since it was picked. ${advice}`, { cause });
    });
    return new Uint8Array(bytes);
  },
});

/** A plot over steps reads many tiny records in a row, which would each be a request. */
function readingAhead(source: Source): Source {
  let block: { start: number; bytes: Uint8Array } = { start: 0, bytes: new Uint8Array(0) };
  return {
    ...source,
    async read(offset, length) {
      if (length > TINY_READ_BYTES) return source.read(offset, length);
      if (offset < block.start || offset + length > block.start + block.bytes.length) {
        const bytes = await source.read(offset, Math.min(AHEAD_BYTES, source.size - offset));
        block = { start: offset, bytes };
      }
      return block.bytes.slice(offset - block.start, offset - block.start + length);
    },
  };
}

const get = (url: string, init?: RequestInit): Promise<Response> =>
  fetch(url, init).catch((cause: unknown) => {
    throw new Error("The server does not answer. Has it been stopped?", { cause });
  });

/** The library's rule decides whether a file has changed, or has only grown as a log does. */
export function servedSource({ name, url, size, etag }: ServedFile, watcher: Watcher): Source {
  function refuse(change: FileChange): never {
    watcher.noteChange(name, change);
    throw new Error(`${name} ${change} since it was opened. Reload the page.`);
  }
  async function fetchRange(offset: number, length: number): Promise<[Uint8Array, Stamp]> {
    const range = `bytes=${offset}-${offset + length - 1}`;
    const response = await get(url, { headers: { range }, signal: watcher.closed });
    if (!response.ok) refuse(response.status === 404 ? "is gone" : "has changed");
    const total = Number(response.headers.get("content-range")?.split("/")[1]);
    const stamp = { size: total, mark: response.headers.get("etag") ?? "" };
    return [new Uint8Array(await response.arrayBuffer()), stamp];
  }
  const readNow = async (offset: number, length: number) => (await fetchRange(offset, length))[0];
  let opening: Promise<Version> | undefined;
  const version = () => (opening ??= Version.of(name, { size, mark: etag }, readNow));

  async function read(offset: number, length: number): Promise<Uint8Array> {
    if (length === 0) return new Uint8Array(0);
    const opened = await version();
    const [bytes, stamp] = await fetchRange(offset, length);
    await opened.check(stamp, readNow).catch((error: unknown) => {
      if (faultOf(error).code === "IO_ERROR") refuse("has changed");
      throw error;
    });
    return bytes;
  }
  const verify = async (): Promise<void> => void (await read(0, Math.min(size, 1)));
  return readingAhead({ name, size, read, served: { etag, verify } });
}

const pasted = (content: BlobPart, format?: FileFormat): Source => ({
  ...blobSource(PASTE_NAME, new Blob([content])),
  format,
});

/** Many a word is valid base64. But bytes that begin as a tensor are shown even if they are broken. */
async function fromBytes(bytes: Uint8Array<ArrayBuffer>): Promise<Source> {
  try {
    await (await open(bytes)).close();
    return pasted(bytes);
  } catch (cause) {
    const { code, message } = faultOf(cause);
    if (bytes[0] === DTYPE_TAG)
      return pasted(bytes, code === "WRONG_FORMAT" ? "tensor" : undefined);
    const size = plural(bytes.length, "byte");
    throw new Error(`This spells ${size} that cannot be read: ${message}`, { cause });
  }
}

/** `tf.io.serialize_tensor` gives a scalar string, and the tensor inside it is the one that is meant. */
async function fromPrinted(printed: Tensor): Promise<Source> {
  const asItIs = pasted(encode(printed), "tensor");
  const isOneString = printed.dtype === "string" && printed.shape.length === 0;
  if (!isOneString || printed.data[0]!.length === 0) return asItIs;
  try {
    return await fromBytes(messageIn(printed.data[0]!.slice()));
  } catch {
    return asItIs;
  }
}

/** A TensorProto is serialized field for field, so that its bytes can be explained. */
async function readPasted(text: string): Promise<Source> {
  const array = printedArray(text);
  if (array) return fromPrinted(array);
  const bytes = pastedBytes(text);
  if (bytes) return fromBytes(bytes);
  try {
    const parse = /^\s*(```\w*\s*)?\{/.test(text) ? messageFromJson : messageFromText;
    const proto = toBinary(TensorProtoSchema, parse(TensorProtoSchema, text));
    return pasted(proto, "tensor");
  } catch (error) {
    // It may be another message, such as a graph. If not, the first error is the one that helps.
    const file = await open(new Blob([text])).catch(() => {
      throw error;
    });
    await file.close();
    return pasted(text);
  }
}

export async function sourceOf(file: InputFile, watcher: Watcher): Promise<Source> {
  if ("blob" in file) return readingAhead(blobSource(file.name, file.blob));
  if ("etag" in file) return servedSource(file, watcher);
  const response = await get(file.url);
  if (!response.ok) throw new Error(`The server answered ${response.status} for ${file.url}.`);
  return blobSource(file.name, await response.blob());
}

/** Those of its addition are not among them. */
export async function sourcesOf(input: PageInput, watcher: Watcher): Promise<Source[]> {
  if (input.kind === "text") return [await readPasted(input.text)];
  return Promise.all(input.files.map((file) => sourceOf(file, watcher)));
}
