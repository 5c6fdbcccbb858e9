import { stat } from "node:fs/promises";
import { extname } from "node:path";
import { type Entry, toCsv, toNpy } from "../files/index.js";
import {
  cast,
  encode,
  type EncodeOptions,
  type NumericDType,
  type Tensor,
  TensorProtoError,
} from "../index.js";
import { toJson, toText } from "../messages/index.js";
import { choiceOption, type Options } from "./arguments.js";
import { distinguishing } from "./entries.js";
import { about, Failure, UsageError } from "./failure.js";
import { Input } from "./input.js";
import { complain, escapeControls, writeRaw } from "./terminal.js";
import { writeWhole } from "./write-whole.js";

const WRITERS = {
  pb: encode,
  npy: (tensor) => toNpy(tensor),
  json: (tensor, options) => escapeControls(`${JSON.stringify(toJson(tensor, options))}\n`),
  text: (tensor, options) => escapeControls(toText(tensor, options)),
  csv: toCsv,
} satisfies Record<string, (tensor: Tensor, options: EncodeOptions) => string | Uint8Array>;

type OutputType = keyof typeof WRITERS;

const EXTENSIONS: Record<string, OutputType | undefined> = {
  ".pb": "pb",
  ".binpb": "pb",
  ".npy": "npy",
  ".json": "json",
  ".pbtxt": "text",
  ".txtpb": "text",
  ".textproto": "text",
  ".txt": "text",
  ".csv": "csv",
};

const typeByExtension = (path: string): OutputType | undefined =>
  EXTENSIONS[extname(path).toLowerCase()];

/** Tells NAME from OUT in what follows FILE. */
async function nameAndOutput(
  input: Input,
  [first, second]: string[],
  { output, to }: Options,
): Promise<[string | undefined, string]> {
  if (second !== undefined && output !== undefined) {
    throw new UsageError("expected OUT or --output, found both");
  }
  const given = second ?? output;
  if (given !== undefined || first === undefined) return [first, given ?? "-"];
  // With --to there need be no OUT, so a lone word is a NAME if it can be one.
  const looksLikeOutput = to === undefined || first === "-" || typeByExtension(first);
  const isOutput = looksLikeOutput || (await input.loneEntry())?.name === "";
  return isOutput ? [undefined, first] : [first, "-"];
}

async function refuseOverwritingInput(path: string, output: string): Promise<void> {
  if (path === "-" || output === "-") return;
  const [a, b] = await Promise.all(
    [path, output].map((one) => stat(one, { bigint: true }).catch(() => undefined)),
  );
  if (a && a.dev === b?.dev && a.ino === b.ino)
    throw new UsageError(`${output} is the input; choose another output`);
}

async function onlyEntry(input: Input, name: string | undefined): Promise<Entry> {
  const found: Entry[] = [];
  try {
    for await (const entry of input.entries(name)) if (found.push(entry) > 1) break;
  } catch (error) {
    // A file that is still being written ends in a cut, which does not spoil what came before.
    if (found.length === 0 || !(error instanceof Failure)) throw error;
    await complain(`warning: ${error.message}`);
  }
  const [first, second] = found;
  if (!first) throw new Failure(`${input.title}: expected a tensor to convert, found none`);
  if (!second) return first;
  const ways = first.name === second.name ? distinguishing(first, second) : ["its NAME"];
  throw new Failure(
    `${input.title}: expected one tensor to convert, found several; choose one by ${ways.join(" or ")} (tensorproto ls lists them)`,
  );
}

function writerFor(output: string, options: Options): (tensor: Tensor) => string | Uint8Array {
  const type =
    choiceOption(options, "to", Object.keys(WRITERS) as OutputType[]) ?? typeByExtension(output);
  const storage = choiceOption(options, "storage", ["auto", "content", "fields", "compact"]);
  if (type === undefined) {
    throw new UsageError(
      `expected --to, or an output file that ends in one of ${Object.keys(EXTENSIONS).join(" ")}`,
    );
  }
  if (storage && (type === "npy" || type === "csv"))
    throw new UsageError(`--storage does not go with ${type}`);
  const isTerminal = output === "-" && process.stdout.isTTY;
  if (isTerminal && (type === "pb" || type === "npy")) {
    throw new UsageError(`${type} is binary; give an output file, or redirect standard output`);
  }
  const dtype = options.dtype as NumericDType | undefined;
  return (tensor) => {
    const data = WRITERS[type](dtype === undefined ? tensor : cast(tensor, dtype), { storage });
    return isTerminal ? escapeControls(data as string) : data;
  };
}

/** Gives the exit status. */
export async function convert([path = "", ...rest]: string[], options: Options): Promise<number> {
  return Input.use(path, options, async (input) => {
    const [name, output] = await nameAndOutput(input, rest, options);
    const writer = writerFor(output, options);
    await refuseOverwritingInput(path, output);
    const data = await input.read(await onlyEntry(input, name), writer);
    if (data instanceof TensorProtoError) return 1;
    try {
      await (output === "-" ? writeRaw(data) : writeWhole(output, data));
    } catch (error) {
      throw about(`cannot write ${output}`, error);
    }
    return 0;
  });
}
