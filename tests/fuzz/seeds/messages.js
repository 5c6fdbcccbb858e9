import { payloadsOf } from "../../files/formats.js";
import { readSample, samplesIn } from "../../files/support.js";

const records = [...samplesIn("events"), ...samplesIn("tfrecord", /\.tfrecord$/)];

export default [
  ...samplesIn("serving", /\.(pb|grpc)$/),
  ...["graph/frozen.pb", "saved_model/tf2/saved_model.pb"].map(readSample),
  ...[...records, readSample("serving/tf_serving_warmup_requests")].flatMap((file) =>
    payloadsOf(file).slice(0, 6),
  ),
];
