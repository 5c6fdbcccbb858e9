// Turns what the user gave into files that can be read by ranges.
import { type ByteSource, type FileFormat, open } from "tensorproto/files";
import {
  messageFromJson,
  messageFromText,
  TensorProtoSchema,
  toBinary,
} from "tensorproto/messages";
import type { Input, InputFile } from "../shared/types.js";
import { faultOf, plural } from "../shared/words.js";
import { pastedBytes } from "./paste.js";
import { DTYPE_TAG } from "./stored.js";

export interface Source extends ByteSource {
  /** It is there if the format is known, and need not be guessed. */
  format?: FileFormat;
}

const PASTE_NAME = "Pasted text";
const TINY_READ_BYTES = 1 << 10;
const AHEAD_BYTES = 1 << 18;
const HEAD_BYTES = 256;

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
function readingAhead(source: ByteSource): ByteSource {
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

async function get(url: string | URL, init?: RequestInit): Promise<Response> {
  const response = await fetch(url, init).catch((cause: unknown) => {
    throw new Error("The server does not answer. Has it been stopped?", { cause });
  });
  if (response.ok) return response;
  throw new Error(`The server answered ${response.status} for ${response.url}.`);
}

/** A file that is only appended to, as a log is, stays readable up to the size that it had. */
function rangeSource(name: string, size: number, url: string, signal: AbortSignal): ByteSource {
  const fetchRange = async (offset: number, length: number) => {
    const range = `bytes=${offset}-${offset + length - 1}`;
    const response = await get(url, { headers: { range }, signal });
    const total = Number(response.headers.get("content-range")?.split("/")[1]);
    return { bytes: new Uint8Array(await response.arrayBuffer()), total };
  };
  const fetchHead = async () => String((await fetchRange(0, Math.min(size, HEAD_BYTES))).bytes);
  let head: Promise<string> | undefined;
  return {
    name,
    size,
    async read(offset, length) {
      if (length === 0) return new Uint8Array(0);
      const firstHead = await (head ??= fetchHead());
      const { bytes, total } = await fetchRange(offset, length);
      if (total === size || (total > size && firstHead === (await fetchHead()))) return bytes;
      throw new Error(`${name} has changed since it was opened. Reload the page.`);
    },
  };
}

async function requireReadable(bytes: Uint8Array): Promise<void> {
  try {
    await (await open(bytes)).close();
  } catch (cause) {
    const reason = faultOf(cause).message;
    throw new Error(`This spells ${plural(bytes.length, "byte")} that cannot be read: ${reason}`, {
      cause,
    });
  }
}

/** A TensorProto is serialized field for field, so that its bytes can be explained. */
async function readPasted(text: string): Promise<Source> {
  const bytes = pastedBytes(text);
  if (bytes) {
    // Many a word is valid base64. Bytes that begin as a tensor are shown even if they are broken.
    if (bytes[0] !== DTYPE_TAG) await requireReadable(bytes);
    return blobSource(PASTE_NAME, new Blob([bytes]));
  }
  try {
    const parse = /^\s*(```\w*\s*)?\{/.test(text) ? messageFromJson : messageFromText;
    const proto = toBinary(TensorProtoSchema, parse(TensorProtoSchema, text));
    return { ...blobSource(PASTE_NAME, new Blob([proto])), format: "tensor" };
  } catch (error) {
    // It may be another message, such as a graph. If not, the first error is the one that helps.
    const blob = new Blob([text]);
    const file = await open(blob).catch(() => {
      throw error;
    });
    await file.close();
    return blobSource(PASTE_NAME, blob);
  }
}

async function sourceOf(file: InputFile, signal: AbortSignal): Promise<ByteSource> {
  const { name } = file;
  if ("blob" in file) return readingAhead(blobSource(name, file.blob));
  if (file.size === undefined) return blobSource(name, await (await get(file.url)).blob());
  return readingAhead(rangeSource(name, file.size, file.url, signal));
}

export async function sourcesOf(input: Input, signal: AbortSignal): Promise<Source[]> {
  if (input.kind === "text") return [await readPasted(input.text)];
  return Promise.all(input.files.map((file) => sourceOf(file, signal)));
}
