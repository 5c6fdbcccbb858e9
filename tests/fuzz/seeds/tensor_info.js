import { fromBase64 } from "../../support/bytes.js";
import { readCorpus } from "../../support/corpus.js";

export default readCorpus("tensor_info").map(({ proto }) => fromBase64(proto));
