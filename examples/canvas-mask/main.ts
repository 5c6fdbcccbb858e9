// Sends a canvas to a segmentation model, channels first, and draws the mask that comes back.
import { argmax, fromImage, stack, toImage } from "tensorproto";
import { createRestClient } from "tensorproto/serving";

function contextOf(id: string): CanvasRenderingContext2D {
  const context = document.querySelector<HTMLCanvasElement>(id)?.getContext("2d");
  if (!context) throw new Error(`The page has no canvas ${id}.`);
  return context;
}

const [picture, mask] = [contextOf("#picture"), contextOf("#mask")];
const { width, height } = picture.canvas;
const client = createRestClient({ url: location.origin, model: "segmenter" });

async function segment(): Promise<void> {
  const image = fromImage(picture.getImageData(0, 0, width, height), {
    channels: 3,
    dtype: "float32",
    mean: [0.485, 0.456, 0.406],
    std: [0.229, 0.224, 0.225],
    layout: "chw",
  });
  const { outputs } = await client.predict({ inputs: { image: stack([image]) } });
  if (!outputs.scores) throw new Error("The model must give scores.");
  // The scores have the shape [1, 2 classes, height, width], and class 1 is drawn in white.
  mask.putImageData(toImage(argmax(outputs.scores, { axis: 1 }), { range: [0, 1] }), 0, 0);
}

function showStatus(status: unknown): void {
  document.querySelector("#status")?.replaceChildren(String(status));
}

function addDisc(x: number, y: number): void {
  picture.fillStyle = "crimson";
  picture.beginPath();
  picture.arc(x, y, 20, 0, 2 * Math.PI);
  picture.fill();
  segment().then(() => showStatus("The mask is up to date."), showStatus);
}

picture.fillStyle = "steelblue";
picture.fillRect(0, 0, width, height);
picture.canvas.addEventListener("click", ({ offsetX, offsetY }) => addDisc(offsetX, offsetY));
addDisc(40, 80);
