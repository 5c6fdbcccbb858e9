// A picture, a sound or any other file that a string tensor holds, saved as the file that it is.
import { type Tensor, TensorProtoError } from "../../entry/index.js";
import { mediaFormatOf } from "../../io/magic.js";
import { UsageError } from "../failure.js";
import { type Conversion, firstEntries, theOnlyOne, useInput, writeOutput } from "./conversion.js";

const TYPES = [
  { name: "png", extensions: [".png"] },
  { name: "jpeg", extensions: [".jpg", ".jpeg"] },
  { name: "gif", extensions: [".gif"] },
  { name: "wav", extensions: [".wav"] },
];

const kindOf = (bytes: Uint8Array): string | undefined =>
  TYPES.find(({ name }) => name === mediaFormatOf(bytes)?.name)?.name;

/** A logged image has its width and height before it. */
function storedFile(tensor: Tensor, wanted: string): Uint8Array {
  const elements = tensor.dtype === "string" ? tensor.data : [];
  const positions = [...elements.keys()].filter((i) => kindOf(elements[i] as Uint8Array));
  const [first, second] = positions;
  const refuse = (found: string): never => {
    throw new TensorProtoError(
      "INVALID_VALUE",
      `expected one stored ${wanted} file, found ${found}`,
    );
  };
  if (first === undefined) return refuse(`a ${tensor.dtype} tensor that holds none`);
  if (second !== undefined)
    return refuse(`${positions.length}; choose one, as with --slice "[${first}]"`);
  const bytes = elements[first] as Uint8Array;
  return kindOf(bytes) === wanted ? bytes : refuse(`a ${kindOf(bytes)} file: save it as that`);
}

/** The bytes of a tensor's one string, whatever they are. */
export function storedBytes({ dtype, data }: Tensor): Uint8Array {
  if (dtype === "string" && data.length === 1) return data[0] as Uint8Array;
  const message = `expected one string to write as it is, found ${data.length} of ${dtype}`;
  throw new TensorProtoError("INVALID_VALUE", message);
}

export const media: Conversion = {
  types: [...TYPES, { name: "bytes", extensions: [] }],
  run(job) {
    const { type, options } = job;
    if (options.dtype !== undefined) throw new UsageError(`--dtype does not go with ${type.name}`);
    return useInput(job, async (input, { name, output }) => {
      const entry = theOnlyOne(input, await firstEntries(input, name));
      const bytes = await input.read(entry, (tensor) =>
        type.name === "bytes" ? storedBytes(tensor) : storedFile(tensor, type.name),
      );
      if (bytes instanceof TensorProtoError) return 1;
      await writeOutput(output, [bytes]);
      return 0;
    });
  },
};
