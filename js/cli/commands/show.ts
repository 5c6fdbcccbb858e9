import type { Entry } from "../../entry/files.js";
import { format, inspect, type Tensor, TensorProtoError, toArray } from "../../entry/index.js";
import { defineCommand } from "../command.js";
import { entryJson, labelOf } from "../entries.js";
import { Input } from "../input.js";
import { printDocument } from "../json.js";
import { flag, type OptionsOf, READING } from "../options.js";
import { overviewJson, overviewLines, summaryLines } from "../overview.js";
import { figuresOf } from "../statistics.js";
import { print } from "../terminal.js";
import { plural, statistic } from "../../present/words.js";
import { elementCount } from "../../present/entries.js";

export const SHOWING = { ...READING, json: flag, full: flag } as const;

type Options = OptionsOf<typeof SHOWING>;

/** JSON leaves out the values of a larger tensor unless --full is given. */
const MAX_JSON_VALUES = 1_000_000;
/** As text, more than this could pass the length of a string. */
const MAX_FULL_VALUES = 2 ** 23;
/** A string of this many bytes can print as long as a number. */
const BYTES_IN_A_VALUE = 8;
/** A variant or a handle prints as long as this many numbers, before what it holds. */
const VALUES_IN_AN_OBJECT = 4;

/** How much there is to print, in numbers or their like, nested tensors included. It stops past `limit`. */
function bulkOf({ dtype, shape, data }: Tensor, limit: number): number {
  // An empty tensor still prints an array for each row before its empty axis.
  if (data.length === 0)
    return shape.slice(0, shape.indexOf(0)).reduce((rows, size) => rows * size, 1);
  let bulk = data.length * (dtype === "variant" || dtype === "resource" ? VALUES_IN_AN_OBJECT : 1);
  if (dtype === "string") {
    for (let i = 0; i < data.length && bulk <= limit; i++) {
      bulk += Math.floor((data[i] as Uint8Array).length / BYTES_IN_A_VALUE);
    }
  } else if (dtype === "variant") {
    for (const { metadata, tensors } of data) {
      if (bulk > limit) break;
      bulk += metadata.length / BYTES_IN_A_VALUE;
      for (const nested of tensors) bulk += VALUES_IN_AN_OBJECT + bulkOf(nested, limit - bulk);
    }
  }
  return bulk;
}

function checkFull(tensor: Tensor, { full }: Options): void {
  if (!full || bulkOf(tensor, MAX_FULL_VALUES) <= MAX_FULL_VALUES) return;
  throw new TensorProtoError(
    "LIMIT_EXCEEDED",
    `--full prints up to ${MAX_FULL_VALUES} values, counting nested ones and each ${BYTES_IN_A_VALUE} bytes of a string, and this tensor has more; use --slice, or convert`,
  );
}

/** The number of values that a TensorProto stores, if the others are filled in. */
async function paddedFrom(entry: Entry): Promise<number | undefined> {
  const bytes = await entry.bytes();
  const stored = bytes ? inspect(bytes).storedValues : Infinity;
  return stored < elementCount(entry) ? stored : undefined;
}

function paddingLine(stored: number, count: number): string {
  const rest = stored === 0 ? "all are zero or empty" : "the last is repeated";
  return `padded to ${count} from ${plural(stored, "stored value")}: ${rest}`;
}

/** Gives the dtype, the shape and the values of a tensor as text. */
type Printer = (tensor: Tensor) => string;

const printerFor =
  (options: Options): Printer =>
  (tensor) => {
    checkFull(tensor, options);
    return format(tensor, {
      threshold: options.full ? Infinity : undefined,
      lineWidth: process.stdout.columns || undefined,
    });
  };

function withStatistics(values: string, tensor: Tensor): string {
  const figures = figuresOf(tensor);
  if (!figures || figures.count < 2) return values;
  const line = (...names: (keyof typeof figures)[]): string =>
    names.map((name) => `${name} ${statistic(figures[name], tensor.dtype)}`).join("  ");
  return [
    values,
    line("min", "max", "mean", "std"),
    line("count", "zeros", "nans", "infinities"),
  ].join("\n");
}

function asJson(tensor: Tensor, options: Options): object {
  checkFull(tensor, options);
  const { shape, warnings } = tensor;
  const isShown = options.full || bulkOf(tensor, MAX_JSON_VALUES) <= MAX_JSON_VALUES;
  const values = isShown ? { values: toArray(tensor) } : { valuesOmitted: true };
  return {
    sliceShape: options.slice === undefined ? undefined : shape,
    warnings,
    stats: figuresOf(tensor),
    ...values,
  };
}

async function* jsonItems(
  input: Input,
  name: string | undefined,
  options: Options,
): AsyncGenerator<object> {
  for await (const entry of input.entriesToRead(name)) {
    const read = await input.read(entry, (tensor) => asJson(tensor, options));
    yield read instanceof TensorProtoError
      ? { ...entryJson(entry), error: read.message }
      : { ...entryJson(entry), paddedFrom: await paddedFrom(entry), ...read };
  }
}

export async function showTensors(
  input: Input,
  name: string | undefined,
  options: Options,
  printer = printerFor(options),
): Promise<void> {
  if (options.json) return printDocument(overviewJson(input.file), jsonItems(input, name, options));

  let shown = 0;
  for await (const entry of input.entriesToRead(name)) {
    const text = await input.read(entry, (tensor) => withStatistics(printer(tensor), tensor));
    if (text instanceof TensorProtoError) continue;
    const label = labelOf(entry);
    await print(`${shown++ > 0 ? "\n" : ""}${label && `${label}: `}${text}`);
    const stored = await paddedFrom(entry);
    if (stored !== undefined) await print(paddingLine(stored, elementCount(entry)));
  }
  if (shown > 0 || input.hasFaults) return;
  const summary = await input.summary();
  const lines = [...overviewLines(input.file), ...summaryLines(summary)];
  const records = summary?.records === undefined ? "" : ` in ${plural(summary.records, "record")}`;
  await print(
    lines.length > 0 && records === ""
      ? lines.join("\n")
      : [`no tensors${records}`, ...lines].join("\n"),
  );
}

export const show = defineCommand({
  usage: "show FILE [NAME]",
  summary: "print values and statistics",
  operands: [1, 2],
  options: SHOWING,
  help: "  --full             print every value, not only the edges",
  run: ([path = "", name], options) =>
    Input.use(
      path,
      options,
      async (input) => {
        await showTensors(input, name, options);
        return input.exitStatus;
      },
      { isGlance: true },
    ),
});
