// Vite's own server stands in for TF Serving's REST port. Its model calls a pixel class 1 if the pixel
// is more red than blue.
import { text } from "node:stream/consumers";
import { slice, tensor, toArray } from "tensorproto";
import { defineConfig, type PreviewServer, type ViteDevServer } from "vite";

function predict(body: string): string {
  const request: { inputs: { image: number[][][][] } } = JSON.parse(body);
  const blueAndRed = slice(tensor(request.inputs.image), "[:, ::-2]");
  return JSON.stringify({ outputs: { scores: toArray(blueAndRed) } });
}

function standIn({ middlewares }: ViteDevServer | PreviewServer): void {
  middlewares.use("/v1/models/segmenter:predict", (request, response, fail) => {
    text(request)
      .then((body) => response.end(predict(body)))
      .catch(fail);
  });
}

export default defineConfig({
  plugins: [{ name: "stand-in", configureServer: standIn, configurePreviewServer: standIn }],
});
