// What text picks up on its way through editors, terminals and web pages.
import { TensorProtoError, unexpected } from "../base/errors.js";
import { checkBytes, checkText } from "../base/check.js";
import type { Bytes } from "../base/types.js";

const utf8 = /* @__PURE__ */ new TextDecoder("utf-8", { fatal: true });

function decodeUtf8(bytes: Uint8Array): string {
  try {
    return utf8.decode(bytes);
  } catch (cause) {
    if (!(cause instanceof TypeError)) {
      throw new TensorProtoError("LIMIT_EXCEEDED", "the text is too long for a string", { cause });
    }
    throw new TensorProtoError(
      "WRONG_FORMAT",
      "expected UTF-8 text, found other bytes; save text as UTF-8, or read a binary message with decode",
      { cause },
    );
  }
}

export function textOfInput(input: string | Bytes): string {
  return typeof input === "string" ? input : decodeUtf8(checkBytes(input, "text"));
}

/** Gives the text with `\n` line ends and no Markdown fence. Lines keep their numbers. */
export function readPasted(input: string | Bytes): string {
  if (typeof input !== "string" && (typeof input !== "object" || input === null)) {
    unexpected("text as a string or UTF-8 bytes", input);
  }
  const raw = checkText(textOfInput(input), "text");
  const text = raw.replace(/\r\n?/g, "\n").trimEnd();
  const fence = /^(\s*)```[\w-]*(?=\n)/.exec(text);
  return fence && text.endsWith("```")
    ? (fence[1] ?? "") + text.slice(fence[0].length, -3).trimEnd()
    : text;
}
