// Stands in for TF Serving. Its model has 1,000 classes, and the brighter a picture is, the higher
// the class that it chooses.
import { promisify } from "node:util";
import grpc from "@grpc/grpc-js";
import { slice, stack, stats, type Tensor, tensor } from "tensorproto";
import {
  type PredictRequest,
  predictionService,
  type PredictResponseInit,
} from "tensorproto/serving";

const CLASSES = 1000;

function logitsOf(image: Tensor): Tensor<"float16"> {
  const best = stats(image).mean * CLASSES + 0.2;
  const logits = Array.from({ length: CLASSES }, (_, id) => 1 - Math.abs(id - best));
  return tensor(logits, { dtype: "float16" });
}

function predict(
  { request }: grpc.ServerUnaryCall<PredictRequest, PredictResponseInit>,
  reply: grpc.sendUnaryData<PredictResponseInit>,
): void {
  const { images } = request.inputs;
  if (!images) return reply({ code: grpc.status.INVALID_ARGUMENT, details: "no images" });
  const rows = Array.from({ length: images.shape[0] ?? 0 }, (_, i) => logitsOf(slice(images, i)));
  reply(null, { outputs: { logits: stack(rows) } });
}

export async function startStandIn(): Promise<{ address: string; stop(): void }> {
  const server = new grpc.Server();
  server.addService(predictionService, { Predict: predict });
  const bind = promisify(server.bindAsync.bind(server));
  const port = await bind("127.0.0.1:0", grpc.ServerCredentials.createInsecure());
  return { address: `127.0.0.1:${port}`, stop: () => server.forceShutdown() };
}
