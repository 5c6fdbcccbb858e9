// Sends a batch of pictures to a classifier over gRPC, and prints the five best classes of each.
// Without an address, it starts a server that stands in for TF Serving.
import grpc from "@grpc/grpc-js";
import { fromImage, stack, toArray, topK } from "tensorproto";
import { createGrpcClient } from "tensorproto/serving";
import { startStandIn } from "./stand-in.js";

const SIDE = 32;

/** A real service would decode uploads here, for example with `decodeImage` from tensorproto/images. */
function greyPicture(level: number) {
  return { width: SIDE, height: SIDE, data: new Uint8Array(4 * SIDE * SIDE).fill(level) };
}

const standIn = process.argv[2] === undefined ? await startStandIn() : undefined;
const channel = new grpc.Client(
  standIn?.address ?? process.argv[2] ?? "",
  grpc.credentials.createInsecure(),
);

const pictures = [greyPicture(51), greyPicture(204)];
const images = stack(
  pictures.map((picture) => fromImage(picture, { channels: 3, dtype: "float32" })),
);
const { outputs } = await createGrpcClient(channel).predict({
  model: "classifier",
  inputs: { images },
});

const { logits } = outputs;
if (logits?.dtype !== "float16") throw new Error("The model must give float16 logits.");

// The data of a float16 tensor holds bits, but topK and toArray go by the values.
const { values, indices } = topK(logits, 5);
const scores = toArray(values, { rank: 2 });
toArray(indices, { rank: 2 }).forEach((classes, picture) => {
  const ranking = classes.map((id, place) => `${id} (${scores[picture]?.[place]?.toFixed(1)})`);
  console.log(`picture ${picture}: ${ranking.join(", ")}`);
});

channel.close();
standIn?.stop();
