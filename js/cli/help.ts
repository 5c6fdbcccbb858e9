import { FORMATS } from "../entry/files.js";
import { loadAll, loadDefault } from "./commands/index.js";
import { wrapped } from "../present/words.js";

export async function helpText(): Promise<string> {
  const named = await loadAll();
  const commands = [await loadDefault(), ...named.map(([, command]) => command)];
  const usageWidth = Math.max(...commands.map(({ usage }) => usage.length));
  const usages = commands.map(
    ({ usage, summary }) => `  tensorproto ${usage.padEnd(usageWidth)}  ${summary}`,
  );
  const sections = named.flatMap(([name, { help }]) =>
    help === undefined ? [] : `${name}:\n${help}`,
  );

  return `Look into the files that hold tensors: data sets, models and logs.

Usage:
${usages.join("\n")}

FILE is a file, a folder, a checkpoint prefix, a glob, an http(s) URL, or - for
standard input. OUT is a file, or - for standard output.

Options:
  --json             print JSON
  --format FORMAT    read FILE as this, whatever it looks like
  --slice SPEC       only this part (show, convert, diff), as in NumPy: [:10, -1]
                     or as in TensorFlow: 0,10:- is the first ten rows
  --dequantize       read quantized and float16 values as float32 (likewise)
  --weights          only a model's weights, each once
  --no-optimizer     leave out an optimizer's state
  --max-bytes SIZE   the most memory for one tensor, such as 8GB. Default 2GiB
  -h, --help         print this help
  -v, --version      print the version

Choosing among tensors that share a name, as ls prints them:
  --file PATH  --source KIND  --record N  --step N  --index N
  --meta-graph N  --signature NAME  --function NAME ("" for the main graph)

${sections.join("\n\n")}

Formats:
${wrapped(FORMATS.join(", "), "  ")}

Exit status: 0 for success, 1 for a bad file, 2 for bad arguments.
diff gives 0 for the same, 1 for different, 2 for any trouble.`;
}
