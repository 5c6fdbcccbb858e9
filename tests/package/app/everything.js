// Uses all four entry points, and gives what exercise.js expects only if they all work.
import * as core from "tensorproto";
import { open, writeRecords } from "tensorproto/files";
import { fromText } from "tensorproto/messages";
import { decodePredictRequest, encodePredictRequest } from "tensorproto/serving";
import { exercise } from "./exercise.js";

export async function everything() {
  const x = fromText("dtype: DT_INT32 int_val: 7");
  const { inputs } = decodePredictRequest(encodePredictRequest({ model: "m", inputs: { x } }));
  const records = new Blob([await writeRecords([core.encode(inputs.x)])]);
  const gzipped = await new Response(
    records.stream().pipeThrough(new CompressionStream("gzip")),
  ).blob();
  for await (const entry of await open(gzipped)) {
    if (core.equals(await entry.read(), x)) return exercise(core);
  }
}
