import { existsSync } from "node:fs";
import type { Entry } from "../../entry/files.js";
import { dtypeInfo, TensorProtoError } from "../../entry/index.js";
import { defineCommand } from "../command.js";
import { entryJson } from "../entries.js";
import { Failure } from "../failure.js";
import { Input, isUrl } from "../input.js";
import { printDocument } from "../json.js";
import { CHOOSING, flag, text } from "../options.js";
import { overviewJson, overviewLines, summaryJson, summaryLines } from "../overview.js";
import { oneAhead } from "../read-ahead.js";
import { type Figures, figuresOf } from "../statistics.js";
import { printTable } from "../table.js";
import { print } from "../terminal.js";
import { oneLine, plural, shapeText, statistic } from "../../present/words.js";
import { elementCount, placeText, realName, sizeText } from "../../present/entries.js";

const FIGURES = ["min", "max", "mean", "std", "zeros", "nans", "infinities"] as const;
const FIGURE_HEADINGS = ["MIN", "MAX", "MEAN", "STD", "ZEROS", "NAN", "INF"];

interface Listed {
  entry: Entry;
  stats?: Figures;
  error?: TensorProtoError;
}

/** With `*` or `?` a pattern must fit a whole name, and otherwise any part of one. */
function matcher(pattern: string): (entry: Entry) => boolean {
  const literal = pattern.replace(/[\\^$.+()[\]{}|]/g, "\\$&");
  const wild = literal.replace(/\*+/g, ".*").replaceAll("?", ".");
  const expression = new RegExp(/[*?]/.test(pattern) ? `^${wild}$` : literal, "su");
  return ({ name, aliases = [] }) => [name, ...aliases].some((each) => expression.test(each));
}

function cellsOf({ entry, stats, error }: Listed, hasStats: boolean): string[] {
  const { name, dtype, shape } = entry;
  return [
    oneLine(realName(entry)) || "-",
    dtype ?? "?",
    shapeText(shape),
    error ? "unreadable" : sizeText(entry),
    ...(hasStats ? FIGURES.map((figure) => (stats ? statistic(stats[figure], dtype) : "-")) : []),
    placeText(entry),
    realName(entry) === name ? "" : oneLine(name),
  ];
}

async function examine(input: Input, entry: Entry, hasStats: boolean): Promise<Listed> {
  if (entry.error) {
    await input.report(entry, entry.error);
    return { entry, error: entry.error };
  }
  if (!hasStats || entry.dtype === null || !dtypeInfo(entry.dtype).isNumeric) return { entry };
  const read = await input.read(entry, figuresOf);
  return read instanceof TensorProtoError ? { entry, error: read } : { entry, stats: read };
}

export async function list(
  input: Input,
  pattern: string | undefined,
  { json, stats: hasStats = false }: { json?: boolean; stats?: boolean },
): Promise<void> {
  const { file } = input;
  const fits = pattern === undefined ? undefined : matcher(pattern);
  const totals = { tensors: 0, values: 0 };
  async function* listed<Item>(convert: (item: Listed) => Item): AsyncGenerator<Item> {
    const readsEarly = (entry: Entry): boolean =>
      (fits?.(entry) ?? true) && !entry.error && input.ahead.start(entry);
    const entries = hasStats ? oneAhead(input.entriesToRead(), readsEarly) : input.entries();
    for await (const entry of entries) {
      if (fits && !fits(entry)) continue;
      totals.tensors++;
      totals.values += elementCount(entry);
      yield convert(hasStats || entry.error ? await examine(input, entry, hasStats) : { entry });
    }
    if (fits && totals.tensors === 0) {
      throw new Failure(
        `${input.title}: no name fits ${JSON.stringify(pattern)}, and it is no file`,
      );
    }
  }
  if (json) {
    const items = listed(({ entry, stats, error }) => ({
      ...entryJson(entry),
      stats,
      error: error?.message,
    }));
    return printDocument(overviewJson(file), items, async () => summaryJson(await input.summary()));
  }

  const headings = [
    "NAME",
    "DTYPE",
    "SHAPE",
    "SIZE",
    ...(hasStats ? FIGURE_HEADINGS : []),
    "WHERE",
    "KEY",
  ];
  await printTable(
    headings,
    listed((item) => cellsOf(item, hasStats)),
  );
  const summary = await input.summary();
  const overview = [...overviewLines(file), ...summaryLines(summary)];
  if (totals.tensors > 0) await print("");
  if (overview.length > 0) await print(`${overview.join("\n")}\n`);
  const kind = [file.format, file.syntax === "binary" ? null : file.syntax, file.compression];
  const counts = [
    summary?.records === undefined ? null : plural(summary.records, "record"),
    plural(totals.tensors, "tensor"),
    plural(totals.values, "value"),
  ];
  await print(`${kind.filter(Boolean).join(", ")}: ${counts.filter(Boolean).join(", ")}`);
}

export const ls = defineCommand({
  usage: "ls FILE... [PATTERN]",
  summary: "list names, dtypes, shapes, sizes, signatures",
  operands: [1, Infinity],
  options: { ...CHOOSING, json: flag, stats: flag, name: text },
  help: `\
  PATTERN            only the names that hold this text or, with * or ?, fit it
  --name PATTERN     the same, for one that is also the name of a file
  --stats            add min, max, mean, std, zeros, NaN and infinities`,
  run(operands, options) {
    const last = operands.at(-1) as string;
    const endsInPattern =
      operands.length > 1 && options.name === undefined && !isUrl(last) && !existsSync(last);
    return Input.use(endsInPattern ? operands.slice(0, -1) : operands, options, async (input) => {
      await list(input, endsInPattern ? last : options.name, options);
      return input.exitStatus;
    });
  },
});
