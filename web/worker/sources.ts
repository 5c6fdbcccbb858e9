// Turns what the user gave into files that can be read by ranges.
import { type ByteSource, open } from "tensorproto/files";
import {
  messageFromJson,
  messageFromText,
  TensorProtoSchema,
  toBinary,
} from "tensorproto/messages";
import type { Input } from "../shared/types.js";
import { pastedBytes } from "./paste.js";

const TINY_READ_BYTES = 1 << 10;
const AHEAD_BYTES = 1 << 18;

const blobSource = (name: string, blob: Blob): ByteSource => ({
  name,
  size: blob.size,
  read: async (offset, length) =>
    new Uint8Array(await blob.slice(offset, offset + length).arrayBuffer()),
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

const rangeSource = (name: string, size: number, url: URL, signal: AbortSignal): ByteSource => ({
  name,
  size,
  async read(offset, length) {
    if (length === 0) return new Uint8Array(0);
    const last = offset + length - 1;
    const response = await get(url, { headers: { range: `bytes=${offset}-${last}` }, signal });
    if (response.headers.get("content-range") !== `bytes ${offset}-${last}/${size}`) {
      throw new Error(`${name} has changed since it was opened. Reload the page.`);
    }
    return new Uint8Array(await response.arrayBuffer());
  },
});

/** A TensorProto is serialized field for field, so that its bytes can be explained. */
async function readPasted(text: string): Promise<Blob> {
  const bytes = pastedBytes(text);
  if (bytes) return new Blob([bytes]);
  try {
    const parse = /^\s*(```\w*\s*)?\{/.test(text) ? messageFromJson : messageFromText;
    return new Blob([toBinary(TensorProtoSchema, parse(TensorProtoSchema, text))]);
  } catch (error) {
    // It may be another message, such as a graph. If not, the first error is the one that helps.
    const blob = new Blob([text]);
    const file = await open(blob).catch(() => {
      throw error;
    });
    await file.close();
    return blob;
  }
}

export async function sourcesOf(input: Input, signal: AbortSignal): Promise<ByteSource[]> {
  switch (input.kind) {
    case "files":
      return input.files.map(({ name, blob }) => readingAhead(blobSource(name, blob)));
    case "text":
      return [blobSource("Pasted text", await readPasted(input.text))];
    case "sample":
      return Promise.all(
        input.files.map(async ({ name, url }) => blobSource(name, await (await get(url)).blob())),
      );
    case "served": {
      const files = (await (await get(input.url)).json()) as {
        name: string;
        size: number;
        url: string;
      }[];
      return files.map(({ name, size, url }) =>
        readingAhead(rangeSource(name, size, new URL(url, input.url), signal)),
      );
    }
  }
}
