import { readFileSync } from "node:fs";
import { fixture } from "../../support/corpus.js";

export default ["predict_request", "predict_response", "model_metadata_response"].map((name) =>
  readFileSync(fixture(`files/serving/${name}.pb`)),
);
