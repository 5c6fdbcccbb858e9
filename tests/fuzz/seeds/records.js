import { payloadsOf } from "../../files/formats.js";
import { samplesIn } from "../../files/support.js";
import { concat, varint } from "../../support/bytes.js";

const files = [
  ...samplesIn("events"),
  ...samplesIn("tfrecord", /\.tfrecord$/),
  ...samplesIn("serving", /warmup/),
];
const asStream = (file) =>
  concat(
    payloadsOf(file)
      .slice(0, 4)
      .flatMap((payload) => [varint(payload.length), payload]),
  );

export default [...files, ...files.map(asStream)];
