import { defineCommand } from "../command.js";
import {
  checkOutput,
  type Conversion,
  CONVERTING,
  dataSetOptionOf,
  type Job,
  type OutputType,
} from "../conversions/conversion.js";
import { CONVERSIONS } from "../conversions/index.js";
import { holdsOneTensor, layersModel } from "../conversions/layers-model.js";
import { UsageError } from "../failure.js";
import { choiceOption } from "../options.js";
import { wrapped } from "../../present/words.js";

interface Way {
  conversion: Conversion;
  type: OutputType;
}

const WAYS: Way[] = CONVERSIONS.flatMap((conversion) =>
  conversion.types.map((type) => ({ conversion, type })),
);
const TYPE_NAMES = WAYS.map(({ type }) => type.name);

/** The longest ending wins, as `model.json` does over `.json`. */
function wayByName(path: string, ways = WAYS): Way | undefined {
  const name = `/${path.toLowerCase().replaceAll("\\", "/")}`;
  const fitting = ways.flatMap((way) =>
    way.type.extensions
      .filter((ending) => name.endsWith(ending))
      .map(({ length }) => ({ way, length })),
  );
  return fitting.sort((a, b) => b.length - a.length)[0]?.way;
}

function statedWay(options: Job["options"]): Way | undefined {
  const name = choiceOption(options, "to", TYPE_NAMES);
  return WAYS.find(({ type }) => type.name === name);
}

/** A `model.json` is a layers model, unless what goes into it is one tensor. */
async function impliedWay(
  path: string,
  { name, output }: Pick<Job, "name" | "output">,
): Promise<Way | undefined> {
  const way = wayByName(output);
  if (way?.conversion !== layersModel) return way;
  const isOneTensor = name !== undefined || (await holdsOneTensor(path));
  return isOneTensor
    ? wayByName(
        output,
        WAYS.filter((other) => other !== way),
      )
    : way;
}

/** Tells NAME from OUT in what follows FILE. */
function nameAndOutput(
  [first, second]: string[],
  options: Job["options"],
): Pick<Job, "name" | "output" | "mayBeOutput"> {
  if (second !== undefined && options.output !== undefined) {
    throw new UsageError("expected OUT or --output, found both");
  }
  const given = second ?? options.output;
  if (given !== undefined || first === undefined) return { name: first, output: given ?? "-" };
  // With --to there need be no OUT, so a lone word is a NAME if it can be one.
  const way = statedWay(options);
  const isOutput = !way || way.conversion.isWhole || first === "-" || wayByName(first);
  return isOutput
    ? { name: undefined, output: first }
    : { name: first, output: "-", mayBeOutput: true };
}

export const convert = defineCommand({
  usage: "convert FILE [NAME] OUT",
  summary: "write a tensor, model or data set anew",
  operands: [1, 3],
  options: CONVERTING,
  help: `\
  --to TYPE          the format, if OUT's extension is not to decide. One of:
${wrapped(TYPE_NAMES.join(", "), " ".repeat(21))}
  -o, --output OUT   another way to give OUT. With --to alone it is -
  --storage KIND     auto, content, fields or compact, for pb, json and text
  --dtype DTYPE      cast the values first; of a whole model, only its floats
  --split NAME       read this split of a TensorFlow Datasets folder
  --shards N         write a data set as N files, named after OUT
  --columns A,B      keep only these columns of a table
  --flat             write JSON lines as a table, with plain values
  --features FILE    the features of JSON lines, as records --schema prints them`,
  async run([path = "", ...rest], options) {
    const operands = nameAndOutput(rest, options);
    const way = statedWay(options) ?? (await impliedWay(path, operands));
    if (!way) {
      const endings = WAYS.flatMap(({ type }) => type.extensions).join(" ");
      throw new UsageError(`expected --to, or an output file that ends in one of ${endings}`);
    }
    const job = { path, ...operands, type: way.type, options };
    if (options.storage !== undefined && !way.type.isProto) {
      throw new UsageError(`--storage does not go with ${way.type.name}`);
    }
    const ofDataSets = dataSetOptionOf(job);
    if (ofDataSets !== undefined && !way.conversion.takesDataSets) {
      throw new UsageError(`--${ofDataSets} does not go with ${way.type.name}`);
    }
    if (!job.mayBeOutput) await checkOutput(job);
    return way.conversion.run(job);
  },
});
