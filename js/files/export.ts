// One tensor as the content of a file, in any format that the registry can write it in.
import type { EncodeOptions } from "../core/options.js";
import { unexpected } from "../base/errors.js";
import type { Tensor } from "../base/types.js";
import { checkOptions, type OptionNames } from "../base/options.js";
import { REGISTRY } from "./formats/index.js";

export interface ExportFormat {
  /** Such as `pb`, `json`, `text`, `npy` or `csv`. */
  readonly name: string;
  /** With their dots. The usual one comes first. */
  readonly extensions: readonly string[];
  readonly isText: boolean;
  /** Whether it holds a TensorProto, and so takes `storage`. */
  readonly isProto: boolean;
}

const EXPORT_OPTIONS: OptionNames<EncodeOptions> = { storage: true, align: true };

const EXPORTS = REGISTRY.flatMap((row) => row.exports ?? []);

/** The formats that hold one tensor. */
export const EXPORT_FORMATS: readonly ExportFormat[] = EXPORTS.map(
  ({ name, extensions, isText, isProto }) => ({ name, extensions, isText, isProto }),
);

/**
 * Gives the content of a file that holds one tensor: a string if the format is text, or else bytes.
 * `format` is `pb`, `json`, `text`, `npy` or `csv`. The options apply to the first three.
 *
 * @example
 * await writeFile("scores.csv", await exportTensor(scores, "csv"));
 */
export async function exportTensor(
  tensor: Tensor,
  format: string,
  options: EncodeOptions = {},
): Promise<string | Uint8Array> {
  checkOptions(options, EXPORT_OPTIONS);
  const found = EXPORTS.find(({ name }) => name === format);
  if (!found) unexpected(`format as one of ${EXPORTS.map(({ name }) => name).join(", ")}`, format);
  return found.encode(tensor, options);
}
