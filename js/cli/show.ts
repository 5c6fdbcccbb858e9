import { format, type Stats, stats, type Tensor, TensorProtoError, toArray } from "../index.js";
import type { Options } from "./arguments.js";
import { entryJson, labelOf } from "./entries.js";
import type { Input } from "./input.js";
import { printDocument } from "./json.js";
import { overviewJson, overviewLines } from "./overview.js";
import { print } from "./terminal.js";
import { rounded } from "./words.js";

/** JSON leaves out the values of a larger tensor unless --full is given. */
const MAX_JSON_VALUES = 1_000_000;
/** As text, more than this could pass the length of a string. */
const MAX_FULL_VALUES = 2 ** 23;

function statsOf(tensor: Tensor): Omit<Stats, "histogram"> | undefined {
  if (Array.isArray(tensor.data)) return undefined;
  const { count, min, max, mean, std, zeros, nans, infinities } = stats(tensor, { bins: 1 });
  return { count, min, max, mean, std, zeros, nans, infinities };
}

function checkFull(tensor: Tensor, { full }: Options): void {
  if (!full || tensor.data.length <= MAX_FULL_VALUES) return;
  throw new TensorProtoError(
    "LIMIT_EXCEEDED",
    `--full prints up to ${MAX_FULL_VALUES} values, found ${tensor.data.length}; use --slice, or convert`,
  );
}

function asText(tensor: Tensor, options: Options): string {
  checkFull(tensor, options);
  const values = format(tensor, {
    threshold: options.full ? Infinity : undefined,
    lineWidth: process.stdout.columns || undefined,
  });
  const summary = statsOf(tensor);
  if (!summary || summary.count < 2) return values;
  const figures = Object.entries(summary).map(([name, value]) => `${name} ${rounded(value)}`);
  return `${values}\n${figures.slice(1, 5).join("  ")}\n${[figures[0], ...figures.slice(5)].join("  ")}`;
}

function asJson(tensor: Tensor, options: Options): object {
  checkFull(tensor, options);
  const { shape, warnings } = tensor;
  const isShown = options.full || tensor.data.length <= MAX_JSON_VALUES;
  const values = isShown ? { values: toArray(tensor) } : { valuesOmitted: true };
  return {
    sliceShape: options.slice === undefined ? undefined : shape,
    warnings,
    stats: statsOf(tensor),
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
    yield {
      ...entryJson(entry),
      ...(read instanceof TensorProtoError ? { error: read.message } : read),
    };
  }
}

export async function show(
  input: Input,
  name: string | undefined,
  options: Options,
): Promise<void> {
  if (options.json) return printDocument(overviewJson(input.file), jsonItems(input, name, options));

  let shown = 0;
  for await (const entry of input.entriesToRead(name)) {
    const text = await input.read(entry, (tensor) => asText(tensor, options));
    if (text instanceof TensorProtoError) continue;
    const label = labelOf(entry);
    await print(`${shown++ > 0 ? "\n" : ""}${label && `${label}: `}${text}`);
  }
  if (shown === 0 && !input.hasFaults)
    await print(overviewLines(input.file).join("\n") || "no tensors");
}
