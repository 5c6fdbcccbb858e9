// Brings the elements of a string tensor to their bytes.

const utf8 = /* @__PURE__ */ new TextEncoder();

/** A batch of texts is cut off at this length, so that it can always be joined. */
const MAX_JOINED = 1 << 20;

export interface StringElements {
  data: Uint8Array[];
  /** The length of each element, taken while it is in the cache. */
  sizes: Uint32Array;
}

type ToBytes = (element: unknown) => Uint8Array;

/** A unit takes one to three bytes, and each half of a surrogate pair two. */
function utf8Length(text: string): number {
  let size = text.length;
  for (let at = 0; at < text.length; at++) {
    const unit = text.charCodeAt(at);
    if (unit >= 0x80) size += unit < 0x800 || (unit & 0xf800) === 0xd800 ? 1 : 2;
  }
  return size;
}

/**
 * Encodes the texts that follow one another from `first` on, and gives the place after them. They
 * become views of one buffer, as a call to the encoder for each would take ten times as long.
 */
function encodeTexts(
  given: unknown[],
  first: number,
  { data, sizes }: StringElements,
  toBytes: ToBytes,
): number {
  let end = first;
  for (let length = 0, text; length < MAX_JOINED && typeof (text = given[end]) === "string"; end++)
    length += text.length;
  const texts = given.slice(first, end) as string[];
  const joined = texts.join("");
  const { buffer, byteOffset, length } = utf8.encode(joined);
  const areAscii = length === joined.length;
  // `toBytes` refuses a lone surrogate.
  if (!areAscii) for (const text of texts) if (!text.isWellFormed()) toBytes(text);
  for (let i = 0, at = byteOffset; i < texts.length; i++) {
    const text = texts[i] as string;
    const size = areAscii ? text.length : utf8Length(text);
    data[first + i] = new Uint8Array(buffer, at, size);
    at += sizes[first + i] = size;
  }
  return end;
}

/** `toBytes` gets each element that is neither plain bytes nor well-formed text. */
export function toStringElements(given: unknown[], toBytes: ToBytes): StringElements {
  // One copy of the whole list is cheaper than a store for each element. `concat` would take ten
  // times as long in a program that has loaded Apache Arrow, which uses Symbol.isConcatSpreadable.
  const data = [...given] as Uint8Array[];
  const elements = { data, sizes: new Uint32Array(data.length) };
  for (let i = 0; i < data.length;) {
    let element: unknown = data[i];
    if (typeof element === "string") {
      i = encodeTexts(data, i, elements, toBytes);
      continue;
    }
    if (!(ArrayBuffer.isView(element) && element instanceof Uint8Array && element.length > 0))
      element = data[i] = toBytes(element);
    const { length } = element as Uint8Array;
    elements.sizes[i++] = length < 2 ** 32 ? length : -1;
  }
  return elements;
}
