// Recognises bytes in the notations that people paste them in.

const PYTHON_ESCAPES: Record<string, string | undefined> = {
  a: "\x07",
  b: "\b",
  f: "\f",
  n: "\n",
  r: "\r",
  t: "\t",
  v: "\v",
  "\n": "",
  "\\": "\\",
  "'": "'",
  '"': '"',
};

const ESCAPE = /\\(x[\da-fA-F]{2}|u[\da-fA-F]{4}|U[\da-fA-F]{8}|[0-7]{1,3}|[^])/g;

/** What Python prints before and after a bytes literal. */
const PYTHON_OPENING = /^(?:\w+\s*=\s*)?(?:bytearray\(|\()?\s*(?=[bB]['"])/;
const PYTHON_CLOSING = /^\)?$/;

/** Lines of `xxd` and of `hexdump -C`: an offset, the bytes, then the same as text. */
const DUMP_LINE = /^([\da-f]{7,8})(?:: | {2}|$)((?:[\da-f]{2} ?){0,8} ?(?:[\da-f]{2} ?){0,8})/i;

const QUOTED = /^(["'`])([^]*)\1$/;
const NODE_BUFFER = /^<Buffer ([^]*)>$/;
/** The digits of base64, which include those of hex, in one line or several. */
const ONLY_DIGITS = /^[\w+/-][\w+/\n-]*=*\n?$/;

export const bytesOf = (latin1: string): Uint8Array<ArrayBuffer> =>
  new Uint8Array(latin1.length).map((_, i) => latin1.charCodeAt(i));

/** Resolves the escapes in the body of a Python literal. Only text has `\u` and `\U`. */
export function unescapePython(body: string, kind: "bytes" | "text"): string {
  const wide = kind === "bytes" ? /[^\0-\x7f]/u.exec(body) : null;
  if (wide) throw new Error(`Expected only ASCII in a bytes literal, found "${wide[0]}".`);
  return body.replace(ESCAPE, (escape, code: string) => {
    if (code === "x") throw new Error(`Expected two hex digits after \\x in the ${kind} literal.`);
    if (/^[0-7]/.test(code)) return String.fromCharCode(parseInt(code, 8));
    const isNumber = code.length > 1 && (code.startsWith("x") || kind === "text");
    if (isNumber) return String.fromCodePoint(parseInt(code.slice(1), 16));
    return PYTHON_ESCAPES[code] ?? escape;
  });
}

/** Adjacent literals are joined, as Python joins them. */
function fromPython(text: string): string {
  let [rest, joined] = [text, ""];
  while (/^[bB]['"]/.test(rest)) {
    let end = 2;
    while (end < rest.length && rest[end] !== rest[1]) end += rest[end] === "\\" ? 2 : 1;
    if (end >= rest.length) throw new Error("The bytes literal has no closing quote.");
    joined += unescapePython(rest.slice(2, end), "bytes");
    rest = rest.slice(end + 1).trimStart();
  }
  if (PYTHON_CLOSING.test(rest)) return joined;
  throw new Error(`Expected nothing after the bytes literal, found "${rest.slice(0, 20)}".`);
}

function fromHex(digits: string): Uint8Array<ArrayBuffer> {
  if (digits.length % 2 !== 0) {
    throw new Error(`Expected hex digits in pairs, found ${digits.length} digits.`);
  }
  return new Uint8Array(digits.length / 2).map((_, i) =>
    parseInt(digits.slice(2 * i, 2 * i + 2), 16),
  );
}

function fromDump(lines: string[]): Uint8Array<ArrayBuffer> {
  let digits = "";
  for (const line of lines) {
    const [, offset, bytes] = DUMP_LINE.exec(line.trim()) ?? [];
    if (offset === undefined || parseInt(offset, 16) !== digits.length / 2) {
      throw new Error(
        `Expected the dump to go on at byte ${digits.length / 2}, found "${line.slice(0, 20)}". ` +
          "hexdump leaves out repeated lines unless it is given -v.",
      );
    }
    digits += bytes!.replaceAll(" ", "");
  }
  return fromHex(digits);
}

function fromBase64(digits: string): Uint8Array<ArrayBuffer> {
  try {
    return bytesOf(atob(digits.replaceAll("-", "+").replaceAll("_", "/")));
  } catch {
    throw new Error(`This looks like base64, but its length of ${digits.length} is impossible.`);
  }
}

/** The text without the fence of a Markdown block, and with plain line ends. */
export const unfenced = (pasted: string): string =>
  pasted
    .replace(/\r\n?/g, "\n")
    .trim()
    .replace(/^```[\w-]*\n([^]*)```$/, "$1")
    .trim();

/** Python prints base64 and hex as bytes too. A message itself is never just their digits. */
export function messageIn(literal: Uint8Array<ArrayBuffer>): Uint8Array<ArrayBuffer> {
  const text = new TextDecoder().decode(literal);
  return (ONLY_DIGITS.test(text) ? pastedBytes(text) : null) ?? literal;
}

/** The bytes that the text spells out, or `null` if it is text format or JSON. */
export function pastedBytes(pasted: string): Uint8Array<ArrayBuffer> | null {
  const text = unfenced(pasted);
  if (text === "") throw new Error("There is nothing to read: the text is empty.");
  if (PYTHON_OPENING.test(text))
    return messageIn(bytesOf(fromPython(text.replace(PYTHON_OPENING, ""))));
  if (/^0{7,8}(: | {2})[\da-f]{2}/i.test(text)) return fromDump(text.split("\n"));

  const bare = QUOTED.exec(text)?.[2] ?? NODE_BUFFER.exec(text)?.[1] ?? text;
  const digits = bare.replace(/0x([\da-f])\b/gi, "0$1").replace(/0x|\\x|[\s,:]/gi, "");
  if (/^[\da-f]+$/i.test(digits)) return fromHex(digits);
  // Spaces within a line would make it prose, which base64 would turn into noise.
  const joined = bare.replace(/\s*\n\s*/g, "");
  return /^[\w+/-]+={0,2}$/.test(joined) ? fromBase64(joined) : null;
}
