// Uses every entry point, and gives what exercise.js expects only if they all work.
import * as core from "tensorproto";
import { decodeExample, encodeExample } from "tensorproto/examples";
import { readScalars } from "tensorproto/events";
import { open, writeRecords } from "tensorproto/files";
import { decodeImage } from "tensorproto/images";
import { fromText } from "tensorproto/messages";
import { decodeOnnxTensor, encodeOnnxTensor } from "tensorproto/onnx";
import { decodePredictRequest, encodePredictRequest } from "tensorproto/serving";
import { exercise } from "./exercise.js";

/** A gzipped TFRecord file of the int32 scalar 7. */
const GZIPPED = "H4sIAAAAAAAAA+NigIB1i/dbcTALMSixsDMwMPCxtXsDANMyMkkaAAAA";
/** An Event at step 1, whose summary gives the tag "x" the value 7. */
const EVENT = Uint8Array.of(16, 1, 42, 10, 10, 8, 10, 1, 120, 21, 0, 0, 224, 64);

/** A PNG of one grey pixel of the value 7. */
const PNG =
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGNgBwAACQAIICPDjAAAAABJRU5ErkJggg==";

const bytesOf = (base64) => Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0));

async function firstIn(bytes) {
  for await (const entry of await open(new Blob([bytes]))) return entry.read();
}

export async function everything() {
  const x = fromText("dtype: DT_INT32 int_val: 7");
  const copies = [
    decodePredictRequest(encodePredictRequest({ model: "m", inputs: { x } })).inputs.x,
    core.decode(decodeExample(encodeExample({ x: core.encode(x) })).x.data[0]),
    core.tensor((await readScalars(new Blob([writeRecords([EVENT])])))[0].values, {
      dtype: "int32",
      shape: [],
    }),
    decodeOnnxTensor(encodeOnnxTensor(x)),
    await firstIn(writeRecords([x])),
    await firstIn(bytesOf(GZIPPED)),
    core.tensor(decodeImage(bytesOf(PNG)).data[0], { dtype: "int32" }),
  ];
  const wrong = copies.findIndex((copy) => !core.equals(copy, x));
  return wrong < 0 ? exercise(core) : `copy ${wrong} differs`;
}
