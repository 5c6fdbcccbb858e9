// One tensor, in any format that holds one.
import { EXPORT_FORMATS, exportTensor } from "../../files/index.js";
import { cast, type NumericDType, type Tensor, TensorProtoError } from "../../index.js";
import { choiceOption } from "../options.js";
import { type Conversion, firstEntries, theOnlyOne, useInput, writeOutput } from "./conversion.js";

export const oneTensor: Conversion = {
  types: EXPORT_FORMATS,
  run(job) {
    const { type, options } = job;
    const storage = choiceOption(options, "storage", ["auto", "content", "fields", "compact"]);
    const dtype = options.dtype as NumericDType | undefined;
    const encode = (tensor: Tensor): Promise<string | Uint8Array> =>
      exportTensor(dtype === undefined ? tensor : cast(tensor, dtype), type.name, { storage });
    return useInput(job, async (input, { name, output }) => {
      const entry = theOnlyOne(input, await firstEntries(input, name));
      // Bare bytes have no dtype but the one that is named.
      const content = await input.read(entry, encode, entry.dtype === null ? dtype : undefined);
      if (content instanceof TensorProtoError) return 1;
      await writeOutput(output, [content]);
      return 0;
    });
  },
};
