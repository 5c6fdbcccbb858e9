// What the CommonJS build uses in place of these globals, which Jest's jsdom environment lacks.
import { TextDecoder, TextEncoder as NodeTextEncoder } from "node:util";

/** Jest's matchers tell Node's Uint8Array from that of a test, so bytes are given in the latter. */
class TextEncoder extends NodeTextEncoder {
  /** @override @param {string} [text] */
  encode(text) {
    const { buffer, byteOffset, length } = super.encode(text);
    return new Uint8Array(buffer, byteOffset, length);
  }
}

export { TextDecoder, TextEncoder };
