import { encode } from "tensorproto";
import { fromBase64 } from "../../support/bytes.js";
import { readCorpus } from "../../support/corpus.js";
import { Random } from "../../support/random.js";

const random = new Random(1);

// These are long enough to cross the edges of the blocks and windows.
const long = ["int8", "uint8", "float16", "int32", "uint64", "bool", "string"].flatMap((dtype) =>
  [300, 2500].map((count) => encode(random.tensor(dtype, [count, 1]), { storage: "fields" })),
);

export default [...readCorpus("tensors").map(({ proto }) => fromBase64(proto)), ...long];
