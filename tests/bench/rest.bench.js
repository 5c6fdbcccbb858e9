// A 224 × 224 × 3 float image as the JSON of TF Serving's REST API.
import { tensor, toArray } from "tensorproto";
import { decodeRestResponse, encodeRestRequest } from "tensorproto/serving";
import { Random } from "../support/random.js";
import { duration, race, speedup, table } from "./measure.js";

const shape = [1, 224, 224, 3];
const random = new Random(1);
const pixels = Float32Array.from({ length: 224 * 224 * 3 }, () => random.below(256) / 255);
const image = tensor(pixels, { shape });
const nested = toArray(image);
const signature = {
  outputs: { y: { dtype: "float32", shape, encoding: { kind: "dense", name: "y:0" } } },
};
const response = encodeRestRequest({ inputs: image })
  .replace("inputs", "outputs")
  .replaceAll(",", ", ");

/** Faster than Array.prototype.flat, as it knows the shape. */
function parseAndFlatten() {
  const data = new Float32Array(pixels.length);
  let at = 0;
  for (const row of JSON.parse(response).outputs[0])
    for (const pixel of row) for (const value of pixel) data[at++] = value;
  return data;
}

// Measuring its bytes makes the engine finish a string, as sending it would.
const time = race({
  encode: () => Buffer.byteLength(encodeRestRequest({ inputs: image })),
  stringify: () => Buffer.byteLength(JSON.stringify({ inputs: nested })),
  decode: () => decodeRestResponse(response, { signature }),
  parse: parseAndFlatten,
});
const row = (job, peer, ours, theirs) => [
  job,
  duration(ours),
  peer,
  duration(theirs),
  speedup(theirs, ours),
];
console.log(
  table(
    "REST: a 224 × 224 × 3 float image",
    ["Job", "tensorproto", "Peer", "Its time", "Speed-up"],
    [
      row("Encode", "`JSON.stringify` of ready nested arrays", time.encode, time.stringify),
      row("Decode", "`JSON.parse` and a flattening loop", time.decode, time.parse),
    ],
  ),
);
