// Says what a conversion found in its input and did not write.
import type { Entry } from "../../entry/files.js";
import { someOf } from "../../io/faults.js";
import type { Input } from "../input.js";
import { complain, print } from "../terminal.js";
import { listed, oneLine, plural } from "../../present/words.js";
import { realName } from "../../present/entries.js";

export interface Omissions {
  /** The tensors that are no weights. */
  tensors?: Entry[];
  /** The kinds of unlisted part that the output has in some form, or that were told of already. */
  handled?: string[];
  /** Whatever else was left out, in words. */
  parts?: string[];
}

export function warnOfScales(input: Input, written: Entry[]): void {
  const quantized = written.filter(({ quantization }) => quantization);
  if (quantized.length === 0 || input.settings.dequantize) return;
  input.warnings.warn({
    code: "LEFT_OUT",
    message: `written as stored, without their scales and zero points: ${someOf(quantized.map(realName))}; --dequantize gives the values that they stand for`,
  });
}

/** It is a result where standard output is free, and otherwise goes with the warnings. */
export async function tellLeftOut(
  input: Input,
  output: string,
  { tensors = [], handled = [], parts: others = [] }: Omissions = {},
): Promise<void> {
  const { unlisted = [], skipped = [] } = (await input.summary()) ?? {};
  const kinds = unlisted.map(({ what }) => what).filter((what) => !handled.includes(what));
  const names = someOf(tensors.map(realName));
  const files = someOf(skipped.map(({ file }) => file));
  const parts = [
    ...others,
    ...(kinds.length > 0 ? [`the ${listed(kinds)}`] : []),
    ...(tensors.length > 0
      ? [`${plural(tensors.length, "tensor")} besides the weights (${names})`]
      : []),
    ...(skipped.length > 0 ? [`${plural(skipped.length, "other file")} (${files})`] : []),
  ];
  if (parts.length === 0) return;
  const line = `left out: ${parts.join("; ")}`;
  await (output === "-" ? complain(`${input.title}: ${line}`) : print(oneLine(line)));
}
