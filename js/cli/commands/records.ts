import {
  describeExamples,
  type Features,
  type InferFeaturesOptions,
} from "../../entry/examples.js";
import type { FileSource } from "../../entry/files.js";
import { recogniseFeatures } from "../../examples/recognise.js";
import { sampleOf, toJsonLines } from "../../tables/index.js";
import { defineCommand } from "../command.js";
import { readingPastDamage } from "../damage.js";
import { UsageError } from "../failure.js";
import { printSummary } from "../feature-summary.js";
import { sourceOf } from "../input.js";
import { stringify } from "../json.js";
import { flag, integerOption, text } from "../options.js";
import { print } from "../terminal.js";
import { shortenedLines } from "../../present/bytes.js";

type Print = (source: FileSource, options: InferFeaturesOptions) => Promise<void>;

const printLines: Print = async (source, options) => {
  for await (const rows of sampleOf(source, options)) await print(toJsonLines(rows));
};

/** A person reads a terminal, and a picture's base64 would fill it. */
const printShortLines: Print = async (source, options) => {
  for await (const rows of sampleOf(source, options))
    await print(shortenedLines(toJsonLines(rows)));
};

const printCount: Print = async (source, options) => {
  let count = 0;
  for await (const { ranges } of sampleOf(source, options)) count += ranges.length / 2;
  await print(String(count));
};

function featuresJson(features: Features, indent = ""): string {
  const lines = Object.entries(features).map(
    ([name, each]) => `\n${indent}  ${JSON.stringify(name)}: ${JSON.stringify(each)}`,
  );
  return `{${lines.join(",")}\n${indent}}`;
}

const printSchema: Print = async (source, options) => {
  const { context, featureLists } = await recogniseFeatures(source, options);
  if (Object.keys(featureLists).length === 0) return print(featuresJson(context));
  const [first, second] = [context, featureLists].map((features) => featuresJson(features, "  "));
  await print(`{\n  "@context": ${first},\n  "@featureLists": ${second}\n}`);
};

const printStats: Print = async (source, options) =>
  printSummary(await describeExamples(source, options));

const printStatsJson: Print = async (source, options) =>
  print(stringify(await describeExamples(source, options)));

export const records = defineCommand({
  usage: "records FILE...",
  summary: "print a data set's records as JSON lines",
  operands: [1, Infinity],
  options: {
    split: text,
    limit: text,
    count: flag,
    schema: flag,
    stats: flag,
    json: flag,
    full: flag,
  },
  help: `\
  --split NAME       read this split of a TensorFlow Datasets folder
  --limit N          read only the first N records
  --full             on a terminal too, print long strings and bytes whole
  --count            print only how many there are
  --schema           print only their features, as readExamples takes them
  --stats            print how often each feature is missing, its lengths,
                     and its statistics or its commonest strings
  --json             print --stats as JSON`,
  run(operands, options) {
    const sample = integerOption(options, "limit", 1) ?? Infinity;
    const prints = {
      count: printCount,
      schema: printSchema,
      stats: options.json ? printStatsJson : printStats,
    };
    const [chosen, other] = (["count", "schema", "stats"] as const).filter((name) => options[name]);
    if (other) throw new UsageError(`expected --${chosen} or --${other}, found both`);
    const printRecords = process.stdout.isTTY && !options.full ? printShortLines : printLines;
    const printChosen = chosen ? prints[chosen] : printRecords;
    return readingPastDamage(operands, (onDamage, onWarning) =>
      printChosen(sourceOf(operands), { split: options.split, sample, onDamage, onWarning }),
    );
  },
});
