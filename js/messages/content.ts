// Prints tensor_content. Protobuf-ES appends to a string byte by byte, which takes some 50 bytes of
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
