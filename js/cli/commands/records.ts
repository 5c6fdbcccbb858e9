import {
  type Features,
  inferFeatures,
  inferSequenceFeatures,
  toJsonLine,
} from "../../examples/index.js";
import { type FileSource, readRecords, type ReadRecordsOptions } from "../../files/index.js";
import { defineCommand } from "../command.js";
import { readingPastDamage } from "../damage.js";
import { UsageError } from "../failure.js";
import { sourceOf } from "../input.js";
import { flag, integerOption, text } from "../options.js";
import { print } from "../terminal.js";

type Print = (source: FileSource, limit: number, options: ReadRecordsOptions) => Promise<void>;

const printLines: Print = async (source, limit, options) => {
  let count = 0;
  for await (const record of readRecords(source, options)) {
    await print(toJsonLine(record));
    if (++count === limit) break;
  }
};

const printCount: Print = async (source, limit, options) => {
  let count = 0;
  for await (const record of readRecords(source, options)) if (record && ++count === limit) break;
  await print(String(count));
};

function unlessSequences(error: Error): undefined {
  if (!error.message.includes("SequenceExample")) throw error;
}

function featuresJson(features: Features, indent = ""): string {
  const lines = Object.entries(features).map(
    ([name, each]) => `\n${indent}  ${JSON.stringify(name)}: ${JSON.stringify(each)}`,
  );
  return `{${lines.join(",")}\n${indent}}`;
}

const printSchema: Print = async (source, limit, options) => {
  // Examples are surveyed many times faster, but a stream gives no second try.
  const settings = { ...options, sample: limit };
  const plain =
    Array.isArray(source) && (await inferFeatures(source, settings).catch(unlessSequences));
  const { context, featureLists } = plain
    ? { context: plain, featureLists: {} }
    : await inferSequenceFeatures(source, settings);
  if (Object.keys(featureLists).length === 0) return print(featuresJson(context));
  const [first, second] = [context, featureLists].map((features) => featuresJson(features, "  "));
  await print(`{\n  "@context": ${first},\n  "@featureLists": ${second}\n}`);
};

export const records = defineCommand({
  usage: "records FILE...",
  summary: "print a data set's records as JSON lines",
  operands: [1, Infinity],
  options: { limit: text, count: flag, schema: flag },
  help: `\
  --limit N          read only the first N records
  --count            print only how many there are
  --schema           print only their features, as readExamples takes them`,
  run(operands, options) {
    const limit = integerOption(options, "limit", 1) ?? Infinity;
    if (options.count && options.schema)
      throw new UsageError("expected --count or --schema, found both");
    const printChosen = options.count ? printCount : options.schema ? printSchema : printLines;
    return readingPastDamage(operands, (onDamage) =>
      printChosen(sourceOf(operands), limit, { onDamage }),
    );
  },
});
