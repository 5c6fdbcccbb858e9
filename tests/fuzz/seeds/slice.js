import { fromBase64, utf8 } from "../../support/bytes.js";
import { readCorpus } from "../../support/corpus.js";

export default readCorpus("slices").map(({ proto, spec }) =>
  spec === undefined ? fromBase64(proto) : utf8(spec),
);
