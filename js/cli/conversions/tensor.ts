// One tensor, in any format that holds one.
import { readScalars } from "../../entry/events.js";
import { type Entry, exportTensor } from "../../entry/files.js";
import { cast, type NumericDType, type Tensor, TensorProtoError } from "../../entry/index.js";
import { readingPastDamage } from "../damage.js";
import { Failure } from "../failure.js";
import { type Input, isPipe, isStandardInput, sourceOf } from "../input.js";
import { choiceOption } from "../options.js";
import { writeColumn } from "./column.js";
import {
  type Conversion,
  dataSetOptionOf,
  firstEntries,
  type Job,
  theOnlyOne,
  useInput,
  writeOutput,
} from "./conversion.js";
import { tellLeftOut, warnOfScales } from "./left-out.js";
import { storedBytes } from "./media.js";
import { writeTable } from "./table.js";
import { EXPORT_FORMATS } from "../../files/export.js";
import { csvOfSeries } from "../../present/scalar-csv.js";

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

/** A feature of several records is one column, and all the features are one table. */
function isDataSet({ name, path, type, options }: Job, input: Input, found: Entry[]): boolean {
  const [first, second] = found;
  const isFeature = first?.source === "feature" && first.record !== undefined;
  const isWhole = !input.isFiltered && options.slice === undefined && !isPipe(path);
  if (!isFeature || !isWhole || !second) return false;
  return name === undefined ? type.name === "csv" : first.name === second.name;
}

function writeSeries(path: string, tag: string, output: string): Promise<number> {
  return readingPastDamage([path], async (onDamage) => {
    const series = await readScalars(sourceOf([path]), { tags: [tag], onDamage });
    if (series.length === 0)
      throw new Failure(
        `${path}: expected a scalar at several steps, found other tensors; choose one by --step`,
      );
    await writeOutput(output, csvOfSeries(series));
  });
}

export const oneTensor: Conversion = {
  types: EXPORT_FORMATS,
  takesDataSets: true,
  run(job) {
    const { type, options } = job;
    const storage = choiceOption(options, "storage", ["auto", "content", "fields", "compact"]);
    const dtype = options.dtype as NumericDType | undefined;
    const encode = (tensor: Tensor): Promise<string | Uint8Array> =>
      exportTensor(dtype === undefined ? tensor : cast(tensor, dtype), type.name, { storage });
    const writeDataSet = (settled: Job): Promise<number> =>
      settled.name === undefined && type.name === "csv"
        ? writeTable(settled)
        : writeColumn(settled, encode);
    if (dataSetOptionOf(job) !== undefined) return writeDataSet(job);
    return useInput(job, async (input, { name, output }) => {
      const found = await firstEntries(input, name);
      if (isSeries(job, input, found)) return writeSeries(job.path, found[0]?.name ?? "", output);
      if (isDataSet(job, input, found)) {
        // Reading the data set again gives the same warnings again.
        input.warnings.drop();
        return writeDataSet({ ...job, name: name && found[0]?.name, output });
      }
      const entry = theOnlyOne(input, found);
      warnOfScales(input, [entry]);
      // Bare bytes have no dtype but the one that is named.
      const stated = entry.dtype === null ? dtype : undefined;
      // A packed file is saved as it is, though `.txt` otherwise asks for protobuf's text format.
      const isFile = entry.source === "packed_file" && options.to === undefined;
      const content = await input.read<string | Uint8Array>(entry, isFile ? storedBytes : encode, {
        dtype: stated,
      });
      if (content instanceof TensorProtoError) return 1;
      await writeOutput(output, [content]);
      if (name === undefined && !input.isFiltered) await tellLeftOut(input, output);
      return 0;
    });
  },
};
