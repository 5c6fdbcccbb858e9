// One pass over text format before Protobuf-ES reads it. Lines keep their numbers.
import { fromEscaped } from "./content.js";
import { DataTypeSchema } from "./generated/tensorflow/types_pb.js";
import { checkCount, MAX_MESSAGES, MAX_VALUES } from "./limits.js";

/** Protobuf-ES gathers a string's bytes in an array, and a longer one would end the process. */
const MAX_STRING_CHARACTERS = 100 << 20;
/** A tensor_content of this many characters is unescaped here, many times faster. */
const LONG_CONTENT = 1 << 12;
const BEFORE_CONTENT = /\btensor_content\s*:\s*$/;
const LOOK_BACK = 40;

/**
 * A quote, a comment or a mark that is counted. Then what Protobuf-ES refuses and TensorFlow does
 * not: an unusual space, the sign of `-nan`, and an attribute's dtype, which may be a newer one.
 */
const MARKS = /["'#{<:,]|[^\S\n\t ]|-(?=[nN][aA][nN]\b)|(?<=\btype: )DT_\w+/;

export interface Prepared {
  text: string;
  /** The contents that were taken out, by the text that stands for each. */
  contents: Map<string, Uint8Array>;
}

/** Just past the closing quote. If there is none, the parser will say so. */
function endOfString(text: string, start: number): number {
  const quote = text[start] as string;
  for (let at = text.indexOf(quote, start + 1); at >= 0; at = text.indexOf(quote, at + 1)) {
    let backslashes = 0;
    while (text[at - 1 - backslashes] === "\\") backslashes++;
    if (backslashes % 2 === 0) return at + 1;
  }
  return text.length;
}

function longContent(text: string, start: number, end: number): Uint8Array | undefined {
  if (end - start < LONG_CONTENT || text[end - 1] !== text[start]) return undefined;
  if (!BEFORE_CONTENT.test(text.slice(Math.max(0, start - LOOK_BACK), start))) return undefined;
  // Strings that follow one another are one.
  const isContinued = /(?:\s|#.*(?!.))*["']/y;
  isContinued.lastIndex = end;
  return isContinued.test(text) ? undefined : fromEscaped(text, start + 1, end - 1);
}

const checkWord = (length: number): void =>
  checkCount(length, MAX_STRING_CHARACTERS, "characters in one field");

const isKnownDType = (name: string): boolean =>
  DataTypeSchema.values.some((value) => value.name === name);

/** The fields named in `unread` get that name, which their messages reserve, so they are skipped. */
export function prepare(text: string, unread: string[] = []): Prepared {
  const contents = new Map<string, Uint8Array>();
  const pieces: string[] = [];
  const marks = new RegExp([MARKS.source, ...unread.map((name) => `\\b${name}\\b`)].join("|"), "g");
  let kept = 0;
  let messages = 0;
  let values = 0;
  let stringCharacters = 0;
  let passed = 0;
  const replace = (start: number, replacement: string): void => {
    pieces.push(text.slice(kept, start), replacement);
    kept = marks.lastIndex;
  };

  for (let mark; (mark = marks.exec(text));) {
    const { 0: found, index: start } = mark;
    checkWord(start - passed);
    if (found === ":" || found === ",") {
      checkCount(++values, MAX_VALUES, "values");
    } else if (found === "{" || found === "<") {
      checkCount(++messages, MAX_MESSAGES, "messages");
    } else if (found === '"' || found === "'") {
      marks.lastIndex = endOfString(text, start);
      const content = longContent(text, start, marks.lastIndex);
      if (content) {
        // No text holds this by chance. randomUUID would need a secure context.
        const placeholder = `content ${contents.size} ${Math.random()} ${Math.random()}`;
        contents.set(placeholder, content);
        replace(start, `"${placeholder}"`);
      } else {
        stringCharacters += marks.lastIndex - start;
        checkCount(stringCharacters, MAX_STRING_CHARACTERS, "characters in strings");
      }
    } else if (found === "#") {
      const lineEnd = text.indexOf("\n", start);
      marks.lastIndex = lineEnd < 0 ? text.length : lineEnd;
      replace(start, " ");
    } else if (unread.includes(found)) {
      replace(start, "unread");
    } else if (!found.startsWith("DT_")) {
      checkCount(++values, MAX_VALUES, "values");
      replace(start, " ");
    } else if (!isKnownDType(found)) {
      replace(start, "DT_INVALID");
    }
    passed = marks.lastIndex;
  }
  checkWord(text.length - passed);
  return { text: pieces.join("") + text.slice(kept), contents };
}

/** Puts the contents that `prepare` took out into the message that was parsed from its text. */
export function restoreContents(message: object, contents: Prepared["contents"]): void {
  if (contents.size === 0) return;
  const fields = message as Record<string, unknown>;
  for (const [name, value] of Object.entries(fields)) {
    if (value instanceof Uint8Array) {
      const isShort = name === "tensorContent" && value.length < LONG_CONTENT;
      fields[name] = (isShort && contents.get(String.fromCharCode(...value))) || value;
    } else if (typeof value === "object" && value !== null) {
      const isOfScalars = Array.isArray(value) && typeof value[0] !== "object";
      if (!isOfScalars) restoreContents(value, contents);
    }
  }
}
