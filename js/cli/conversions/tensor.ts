// One tensor, in any format that holds one.
import { readScalars } from "../../events/index.js";
import { type Entry, EXPORT_FORMATS, exportTensor } from "../../files/index.js";
import { cast, type NumericDType, type Tensor, TensorProtoError } from "../../index.js";
import { CSV_HEADER, csvRows } from "../commands/scalars.js";
import { readingPastDamage } from "../damage.js";
import { Failure } from "../failure.js";
import { type Input, isStandardInput, sourceOf } from "../input.js";
import { choiceOption } from "../options.js";
import {
  type Conversion,
  firstEntries,
  type Job,
  theOnlyOne,
  useInput,
  writeOutput,
} from "./conversion.js";

/** Several steps of a logged scalar are one table. */
function isSeries({ name, path, type, options }: Job, input: Input, found: Entry[]): boolean {
  const isPlain = !input.isFiltered && options.slice === undefined && options.dtype === undefined;
  const areScalars = found.every(
    ({ wallTime, shape, source }) =>
      wallTime !== undefined && shape.length === 0 && source !== "hparam",
  );
  return (
    type.name === "csv" &&
    name !== undefined &&
    found.length > 1 &&
    areScalars &&
    isPlain &&
    !isStandardInput(path)
  );
}

function writeSeries(path: string, tag: string, output: string): Promise<number> {
  return readingPastDamage([path], async (onDamage) => {
    const series = await readScalars(sourceOf([path]), { tags: [tag], onDamage });
    if (series.length === 0)
      throw new Failure(
        `${path}: expected a scalar at several steps, found other tensors; choose one by --step`,
      );
    const blocks = [CSV_HEADER, ...series.flatMap((each) => [...csvRows(each)])];
    await writeOutput(
      output,
      blocks.map((block) => `${block}\n`),
    );
  });
}

export const oneTensor: Conversion = {
  types: EXPORT_FORMATS,
  run(job) {
    const { type, options } = job;
    const storage = choiceOption(options, "storage", ["auto", "content", "fields", "compact"]);
    const dtype = options.dtype as NumericDType | undefined;
    const encode = (tensor: Tensor): Promise<string | Uint8Array> =>
      exportTensor(dtype === undefined ? tensor : cast(tensor, dtype), type.name, { storage });
    return useInput(job, async (input, { name, output }) => {
      const found = await firstEntries(input, name);
      if (isSeries(job, input, found)) return writeSeries(job.path, found[0]?.name ?? "", output);
      const entry = theOnlyOne(input, found);
      // Bare bytes have no dtype but the one that is named.
      const stated = entry.dtype === null ? dtype : undefined;
      const content = await input.read(entry, encode, { dtype: stated });
      if (content instanceof TensorProtoError) return 1;
      await writeOutput(output, [content]);
      return 0;
    });
  },
};
