import { payloadsOf } from "../../files/formats.js";
import { samplesIn } from "../../files/support.js";

export default [...samplesIn("events"), ...samplesIn("../logs", /tfevents/)]
  .flatMap(payloadsOf)
  .filter(({ length }) => length < 1000);
