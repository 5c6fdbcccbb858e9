import { fromBase64, utf8 } from "../../support/bytes.js";
import { readCorpus } from "../../support/corpus.js";

const stored = readCorpus("slices").map(({ proto, spec }) =>
  spec === undefined ? fromBase64(proto) : utf8(spec),
);

export default [...stored, ...["[0:2, ..., -1]", "[None, 1, :, -3:9:1]", "[2:5, :, 7]"].map(utf8)];
