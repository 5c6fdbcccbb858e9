// Spares `diff` an entry for each feature of the records that two data sets have in common.
import { findEqualRecords } from "../files/formats/tfrecord/equal-records.js";
import { type Input, isStandardInput, sourceOf } from "./input.js";

const DATA_SETS = ["tfrecord-example", "tfrecord-sequence-example", "folder"];

/** Whether every tensor is to be compared whole, and the input can be read a second time. */
const isPlain = ({ isFiltered, settings, operands }: Input): boolean =>
  !isFiltered &&
  settings.slice === undefined &&
  settings.maxBytes === undefined &&
  !operands.some(isStandardInput);

/**
 * Makes the listings of both inputs leave out their equal records, whose tensors are then counted
 * in `screen.cleared`. It gives false if the inputs have no files of Examples to set side by side.
 */
export async function passOverEqualRecords(a: Input, b: Input): Promise<boolean> {
  const { format } = a.file;
  if (format !== b.file.format || !DATA_SETS.includes(format) || ![a, b].every(isPlain)) {
    return false;
  }
  [a.screen.files, b.screen.files] = await findEqualRecords(
    [sourceOf(a.operands), sourceOf(b.operands)],
    format === "folder" ? "by path" : "only files",
  );
  return a.screen.files.size > 0;
}
