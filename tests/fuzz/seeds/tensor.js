import { encode } from "tensorproto";
import { fromBase64, tensorProto, varintField } from "../../support/bytes.js";
import { readCorpus } from "../../support/corpus.js";
import { Random } from "../../support/random.js";

const random = new Random(1);

// These are long enough to cross the edges of the blocks and windows.
const long = ["int8", "uint8", "float16", "int32", "uint64", "bool", "string"].flatMap((dtype) =>
  [300, 2500].map((count) => encode(random.tensor(dtype, [count, 1]), { storage: "fields" })),
);

const unpacked = tensorProto(
  9,
  [200],
  Array.from({ length: 200 }, (_, i) => varintField(10, random.bits(1 + (i % 64)))),
);

export default [...readCorpus("tensors").map(({ proto }) => fromBase64(proto)), ...long, unpacked];
