// Strings of bytes that are too long, or too binary, to be read as they are.
import { mediaFormatOf } from "../io/magic.js";
import { byteSize } from "./words.js";

/** Such as "a PNG image, 1.2 kB". `start` is at least the first 12 of `size` bytes. */
export const bytesText = (start: Uint8Array, size = start.length): string =>
  [mediaFormatOf(start)?.title, byteSize(size)].filter(Boolean).join(", ");

/** A string of JSON, after the key under which a record's bytes are base64, if it has that key. */
const JSON_STRING = /("(?:b64|@bytes)":)?"([^"\\]*(?:\\.[^"\\]*)*)"/g;
const MAX_BASE64 = 64;
const SHOWN_BASE64 = 16;
const MAX_TEXT = 200;

function shortBase64(digits: string): string {
  const start = digits.slice(0, SHOWN_BASE64);
  const head = Uint8Array.from(atob(start), (character) => character.charCodeAt(0));
  const padding = digits.endsWith("==") ? 2 : Number(digits.endsWith("="));
  return `"${start}… (${bytesText(head, (digits.length / 4) * 3 - padding)})"`;
}

function shortText(escaped: string): string {
  const text = JSON.parse(`"${escaped}"`) as string;
  const size = byteSize(new TextEncoder().encode(text).length);
  return JSON.stringify(`${text.slice(0, MAX_TEXT / 2).toWellFormed()}… (${size})`);
}

/** Records as JSON lines, with each long string cut to its start and its size. It is for reading only. */
export const shortenedLines = (lines: string): string =>
  lines.replace(JSON_STRING, (all, key: string | undefined, text: string) => {
    if (key !== undefined) return text.length > MAX_BASE64 ? key + shortBase64(text) : all;
    return text.length > MAX_TEXT ? shortText(text) : all;
  });
