import {
  followScalars,
  readScalars,
  type ReadScalarsOptions,
  type Series,
} from "../../entry/events.js";
import { replacedIn } from "../../events/scalars.js";
import type { FileSource } from "../../entry/files.js";
import { TensorProtoError } from "../../entry/index.js";
import { defineCommand } from "../command.js";
import { readingPastDamage } from "../damage.js";
import { sourceOf } from "../input.js";
import { flag, text } from "../options.js";
import { flush, print } from "../terminal.js";
import { SCALAR_CSV_HEADER, scalarCsvRows } from "../../present/scalar-csv.js";

const TAGS_SHOWN = 20;

async function printRows(series: Series): Promise<void> {
  for (const rows of scalarCsvRows(series)) await print(rows);
}

/** JSON has no NaN or infinity, so those are strings. */
const jsonOf = (series: Series): string =>
  JSON.stringify(series, (_, value: unknown) =>
    value instanceof Float64Array
      ? Array.from(value, (number) => (Number.isFinite(number) ? number : String(number)))
      : value,
  );

type Options = Pick<ReadScalarsOptions, "onDamage" | "onWarning" | "repeats"> & {
  tags: string[] | undefined;
};

/** Refuses a tag that no series has, which is likely misspelled. */
function withTags(all: Series[], tags: string[] | undefined): Series[] {
  const known = [...new Set(all.map(({ tag }) => tag))];
  const missing = tags?.find((tag) => !known.includes(tag));
  if (missing === undefined) return all.filter(({ tag }) => tags?.includes(tag) ?? true);
  const shown = known.slice(0, TAGS_SHOWN).map((tag) => JSON.stringify(tag));
  const more = known.length > TAGS_SHOWN ? ` and ${known.length - TAGS_SHOWN} more` : "";
  throw new TensorProtoError(
    "NOT_FOUND",
    `no scalar has the tag ${JSON.stringify(missing)}; the tags are ${shown.join(", ") || "none"}${more}`,
  );
}

async function printAll(
  source: FileSource,
  { tags, repeats = "replace", ...options }: Options,
  isJson: boolean,
): Promise<void> {
  const all = withTags(await readScalars(source, { ...options, repeats }), tags);
  const replaced = replacedIn(all);
  if (replaced !== undefined)
    options.onWarning?.(`${replaced}; --keep-repeats prints them all`, "REPLACED");
  await print(isJson ? "[" : SCALAR_CSV_HEADER);
  for (const [index, series] of all.entries()) {
    await (isJson
      ? print(jsonOf(series) + (index < all.length - 1 ? "," : ""))
      : printRows(series));
  }
  if (isJson) await print("]");
}

async function follow(source: FileSource, options: Options, isJson: boolean): Promise<void> {
  const { tags, onDamage, onWarning } = options;
  let needsHeader = !isJson;
  for await (const series of followScalars(source, { tags, onDamage, onWarning })) {
    if (needsHeader) await print(SCALAR_CSV_HEADER);
    needsHeader = false;
    await (isJson ? print(jsonOf(series)) : printRows(series));
    await flush();
  }
}

export const scalars = defineCommand({
  usage: "scalars LOGDIR",
  summary: "print a log folder's scalars over their steps, as CSV",
  operands: [1, Infinity],
  options: { tag: { ...text, multiple: true }, json: flag, follow: flag, "keep-repeats": flag },
  help: `\
  --tag TAG          print only this tag; it may be given several times
  --keep-repeats     keep the points that a later one of the same step replaces
  --follow           go on printing points as they are logged`,
  run(operands, { tag, json = false, follow: follows, "keep-repeats": keeps }) {
    const repeats = keeps ? "keep" : "replace";
    return readingPastDamage(operands, (onDamage, onWarning) =>
      (follows ? follow : printAll)(
        sourceOf(operands),
        { tags: tag, repeats, onDamage, onWarning },
        json,
      ),
    );
  },
});
