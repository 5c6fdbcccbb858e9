// The first bytes by which a file is recognised, with the one table of pictures and sounds.

/**
 * Each character of `magic` stands for one byte, and so does an escape such as `%89`. A byte above 127
 * needs that escape: a minifier would write it as a character, which a page that is not UTF-8 misreads.
 */
export function hasMagic(bytes: Uint8Array, magic: string, offset = 0): boolean {
  for (let i = 0, at = offset; i < magic.length; i++, at++) {
    const isEscape = magic[i] === "%";
    const byte = isEscape ? parseInt(magic.slice(i + 1, i + 3), 16) : magic.charCodeAt(i);
    if (bytes[at] !== byte) return false;
    if (isEscape) i += 2;
  }
  return true;
}

export interface MediaFormat {
  name: "png" | "jpeg" | "gif" | "webp" | "bmp" | "tiff" | "wav";
  /** What a message calls a file of this format. */
  title: string;
  type: `${"image" | "audio"}/${string}`;
  /** A file starts with one of these. */
  starts: readonly string[];
  /** What must follow at a later offset, where the start alone is shared with other formats. */
  later?: readonly [magic: string, offset: number];
}

const MEDIA_FORMATS: readonly MediaFormat[] = [
  { name: "png", title: "a PNG image", type: "image/png", starts: ["%89PNG"] },
  { name: "jpeg", title: "a JPEG image", type: "image/jpeg", starts: ["%ff%d8%ff"] },
  { name: "gif", title: "a GIF image", type: "image/gif", starts: ["GIF87a", "GIF89a"] },
  { name: "webp", title: "a WebP image", type: "image/webp", starts: ["RIFF"], later: ["WEBP", 8] },
  { name: "bmp", title: "a BMP image", type: "image/bmp", starts: ["BM"], later: ["\0\0\0\0", 6] },
  { name: "tiff", title: "a TIFF image", type: "image/tiff", starts: ["II*\0", "MM\0*"] },
  { name: "wav", title: "a WAV sound", type: "audio/wav", starts: ["RIFF"], later: ["WAVE", 8] },
];

/** The format of a picture or a sound, by its first 12 bytes. */
export const mediaFormatOf = (bytes: Uint8Array): MediaFormat | undefined =>
  MEDIA_FORMATS.find(
    ({ starts, later }) =>
      starts.some((start) => hasMagic(bytes, start)) && (!later || hasMagic(bytes, ...later)),
  );

/** The same for a file that is written as base64 text: plain, web-safe or in a `data:` URL. */
export function base64MediaFormatOf(text: Uint8Array): MediaFormat | undefined {
  const start = String.fromCharCode(...text.subarray(0, 80));
  const digits = /^\s*(?:data:[^,]*;base64,)?([\w+/-]{16})/.exec(start)?.[1];
  if (digits === undefined) return undefined;
  const head = atob(digits.replaceAll("-", "+").replaceAll("_", "/"));
  return mediaFormatOf(Uint8Array.from(head, (character) => character.charCodeAt(0)));
}

/** Whether a file starts as HTML or XML does. */
export const isWebPage = (head: Uint8Array): boolean =>
  /^\s*<(?:!doctype|!--|\?xml|(?:html|head|body|meta|script)[\s>])/i.test(
    new TextDecoder().decode(head.subarray(0, 256)),
  );
