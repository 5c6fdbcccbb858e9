// tensor_content as text. Protobuf-ES handles a string byte by byte, which takes some 50 bytes of
// heap for each and cannot cope with a model's weights.

/** A multiple of 3, so that only the last piece of base64 is padded. */
const PIECE = 3 << 12;

function inPieces(bytes: Uint8Array, print: (latin1: string) => string): string {
  const pieces: string[] = [];
  for (let at = 0; at < bytes.length; at += PIECE) {
    const codes = bytes.subarray(at, at + PIECE) as unknown as number[];
    pieces.push(print(String.fromCharCode.apply(null, codes)));
  }
  return pieces.join("");
}

export function toBase64(bytes: Uint8Array): string {
  return inPieces(bytes, (piece) => btoa(piece));
}

/** The inside of a text format string. */
export function toEscaped(bytes: Uint8Array): string {
  const escapes = Array.from({ length: 256 }, (_, byte) => {
    const character = String.fromCharCode(byte);
    if (byte < 0x20 || byte > 0x7e) return `\\${byte.toString(8).padStart(3, "0")}`;
    return `"\\`.includes(character) ? `\\${character}` : character;
  });
  return inPieces(bytes, (piece) =>
    Array.from(piece, (character) => escapes[character.charCodeAt(0)]).join(""),
  );
}

const BACKSLASH = 0x5c;
const ZERO = 0x30;
const LETTER_ESCAPES: Record<string, number | undefined> = {
  n: 0x0a,
  r: 0x0d,
  t: 0x09,
  '"': 0x22,
  "'": 0x27,
  "\\": BACKSLASH,
};

/** The bytes of a range of text, if it has only what protobuf's printers write in a string. */
export function fromEscaped(text: string, start: number, end: number): Uint8Array | undefined {
  const bytes = new Uint8Array(end - start);
  let size = 0;
  for (let at = start; at < end;) {
    let byte: number | undefined = text.charCodeAt(at++);
    if (byte < 0x20 || byte > 0x7e) return undefined;
    if (byte === BACKSLASH) {
      const high = text.charCodeAt(at) - ZERO;
      const middle = text.charCodeAt(at + 1) - ZERO;
      const low = text.charCodeAt(at + 2) - ZERO;
      const isOctal = high >>> 2 === 0 && middle >>> 3 === 0 && low >>> 3 === 0;
      byte = isOctal ? high * 64 + middle * 8 + low : LETTER_ESCAPES[text.charAt(at)];
      if (byte === undefined) return undefined;
      at += isOctal ? 3 : 1;
    }
    bytes[size++] = byte;
  }
  return bytes.subarray(0, size);
}
