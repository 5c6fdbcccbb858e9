// A whole model, under its weights' real names, one tensor at a time.
import {
  type Entry,
  type ReadOptions,
  type Weight,
  type WritableTensor,
  type WriteFormat,
  writeTensors,
} from "../../entry/files.js";
import {
  dtypeInfo,
  type NumericDType,
  sliceShape,
  type Tensor,
  TensorProtoError,
} from "../../entry/index.js";
import { dtypeWhenRead, shapeWhenRead } from "../../files/listing/entry.js";
import { inOrderOfModel } from "../../models/pairing/index.js";
import { Failure, Reported } from "../failure.js";
import type { Input } from "../input.js";
import { refuseOverwriting } from "../overwrite.js";
import { showProgress } from "../progress.js";
import { print, writeRaw } from "../terminal.js";
import {
  aboutOutput,
  type Conversion,
  firstEntries,
  foundSeveral,
  theOnlyOne,
  useInput,
} from "./conversion.js";
import { tellLeftOut, warnOfScales } from "./left-out.js";
import {
  Overflow,
  type Overflows,
  castChecked,
  findOverflows,
  warnOfOverflows,
} from "./overflows.js";
import { fitToTfjs, withInt32, withShape } from "./tfjs-weights.js";
import { EXPORT_FORMATS } from "../../files/export.js";
import { WRITE_FORMATS } from "../../files/write-tensors.js";
import { byteCount, realName } from "../../present/entries.js";

/** NumPy's name for an array that was given none. */
const UNNAMED = "arr_0";

interface Choice {
  weights: Weight[];
  /** The tensors that are neither weights nor second copies of one. */
  others: Entry[];
}

async function chooseWeights(input: Input, name: string | undefined): Promise<Choice> {
  if (name !== undefined) {
    const entry = theOnlyOne(input, await firstEntries(input, name));
    return { weights: [{ name, entry }], others: [] };
  }
  const entries: Entry[] = [];
  const inRecords = new Map<string, Entry>();
  for await (const entry of input.entries()) {
    // The tensors of records may be countless, and share their names.
    const namesake = inRecords.get(entry.name);
    if (namesake) throw foundSeveral(input, namesake, entry);
    if (entry.record !== undefined) inRecords.set(entry.name, entry);
    entries.push(entry);
  }
  const weights = inOrderOfModel(input.weightsAmong(entries));
  const kept = new Set(weights.flatMap(({ entry, copies = [] }) => [entry, ...copies]));
  if (weights.length > 0) return { weights, others: entries.filter((entry) => !kept.has(entry)) };
  if (entries.length === 0)
    throw new Failure(`${input.title}: expected tensors to convert, found none`);
  // What is no model, such as a response, has only its tensors' own names.
  return { weights: entries.map((entry) => ({ name: realName(entry), entry })), others: [] };
}

/** Integers are steps, ids and counts, so of a model only the floats are cast. */
function dtypeAfter(input: Input, entry: Entry, wanted?: NumericDType): NumericDType | undefined {
  const dtype = dtypeWhenRead(entry, input.settings.dequantize);
  return dtype === null || dtypeInfo(dtype).kind === "float" ? wanted : undefined;
}

function warnOfCast(input: Input, weights: Weight[], wanted: NumericDType | undefined): void {
  if (wanted === undefined || ["float", "complex"].includes(dtypeInfo(wanted).kind)) return;
  if (!weights.some(({ entry }) => entry.dtype !== null && dtypeAfter(input, entry, wanted)))
    return;
  input.warnings.warn({
    code: "CHANGED_VALUE",
    message: `a cast to ${wanted} is not quantization: it keeps no scale, so a weight between -1 and 1 loses its value; for a smaller model use --dtype float16`,
  });
}

function writableOf(
  input: Input,
  entry: Entry,
  dtype: NumericDType | undefined,
  onRead: () => void,
): WritableTensor {
  const { slice, dequantize } = input.settings;
  const read = async ({ reuse }: ReadOptions): Promise<Tensor> => {
    const convert = (tensor: Tensor): Tensor =>
      dtype === undefined ? tensor : castChecked(tensor, dtype);
    const stated = entry.dtype === null ? dtype : undefined;
    const tensor = await input.read(entry, convert, { dtype: stated, reuse });
    if (tensor instanceof TensorProtoError) throw new Reported();
    onRead();
    return tensor;
  };
  const whole = shapeWhenRead(entry, dequantize);
  const shape = slice === undefined ? whole : sliceShape(slice, whole);
  const isReadable = entry.dtype !== null || dtype !== undefined;
  const error = isReadable ? undefined : entry.error;
  return { dtype: dtype ?? dtypeWhenRead(entry, dequantize), shape, error, read };
}

const isOfOneTensor = (extension: string): boolean =>
  EXPORT_FORMATS.some(({ extensions }) => extensions.includes(extension));

export const wholeModel: Conversion = {
  types: WRITE_FORMATS.map(({ name, extensions }) => ({
    name,
    extensions: extensions.filter((extension) => !isOfOneTensor(extension)),
  })),
  isWhole: true,
  run: (job) =>
    useInput(job, async (input, { path, name, output, type, options }) => {
      const format = type.name as WriteFormat;
      const written = WRITE_FORMATS.find((each) => each.name === format);
      if (output !== "-") await refuseOverwriting(path, written?.pathsOf(output) ?? []);
      const wanted = options.dtype as NumericDType | undefined;
      if (wanted !== undefined) dtypeInfo(wanted);

      const chosen = await chooseWeights(input, name);
      const forTfjs = format === "tfjs" && output !== "-";
      const fitted = forTfjs ? await fitToTfjs(input, chosen.weights, output) : undefined;
      const weights = fitted?.weights ?? chosen.weights;
      if (name === undefined) warnOfCast(input, weights, wanted);
      warnOfScales(
        input,
        weights.map(({ entry }) => entry),
      );
      const total = weights.reduce((sum, { entry }) => sum + (byteCount(entry) ?? 0), 0);
      const dtypeOf = (entry: Entry): NumericDType | undefined =>
        name === undefined ? dtypeAfter(input, entry, wanted) : wanted;
      const write = (kept: Overflows): Promise<void> => {
        let done = 0;
        const pairs = weights.map((weight) => {
          const { entry } = weight;
          const onRead = (): void => showProgress((done += byteCount(entry) ?? 0), total);
          const dtype = kept.has(weight) ? undefined : dtypeOf(entry);
          const writable = withShape(writableOf(input, entry, dtype, onRead), weight);
          const stored = forTfjs ? withInt32(input, weight.name, writable) : writable;
          return [weight.name || UNNAMED, stored] as const;
        });
        const target =
          output === "-" ? new WritableStream<Uint8Array>({ write: writeRaw }) : output;
        const { metadata } = input.file;
        const { onWarning } = input.warnings;
        return writeTensors(target, pairs, { format, metadata, onWarning });
      };
      const writeAroundOverflows = async (): Promise<void> => {
        const kept = await findOverflows(input, weights, dtypeOf);
        await write(kept);
        warnOfOverflows(input, kept, wanted);
      };
      try {
        // Few models have such a weight, so a file is first written without a pass that looks for one.
        if (output === "-") await writeAroundOverflows();
        else {
          await write(new Map()).catch((error: unknown) => {
            if (error instanceof Overflow) return writeAroundOverflows();
            throw error;
          });
        }
      } catch (error) {
        if (error instanceof Reported) return 1;
        throw aboutOutput(output, error);
      }
      // The writer has kept the file's own metadata, or warned that it cannot.
      const handled = Object.keys(input.file.metadata).length > 0 ? ["metadata"] : [];
      for (const line of fitted?.lines ?? []) await print(line);
      const omissions = { tensors: chosen.others, handled, parts: fitted?.leftOut };
      if (name === undefined) await tellLeftOut(input, output, omissions);
      return 0;
    }),
};
