// Hands files to the user.

/** Long enough for the browser to have started saving. */
const KEEP_URL_MS = 60_000;
const MAX_STEM = 160;

export function save(blob: Blob, name: string, extension: string): void {
  const words = name.match(/[\p{L}\p{N}-]+/gu) ?? ["tensor"];
  // Names that are too long differ most at their ends.
  const download = `${words.join("_").slice(-MAX_STEM)}.${extension}`;
  const href = URL.createObjectURL(blob);
  Object.assign(document.createElement("a"), { href, download }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEEP_URL_MS);
}

/** A PNG of some canvases as they lie on the page, enlarged if they are drawn smaller than they are. */
export function pictureOf(canvases: HTMLCanvasElement[]): Promise<Blob> {
  const boxes = canvases.map((canvas) => canvas.getBoundingClientRect());
  const left = Math.min(...boxes.map((box) => box.left));
  const top = Math.min(...boxes.map((box) => box.top));
  const width = Math.max(...boxes.map((box) => box.right)) - left;
  const height = Math.max(...boxes.map((box) => box.bottom)) - top;
  const scale = Math.max(1, canvases[0]!.width / boxes[0]!.width);
  const picture = new OffscreenCanvas(Math.round(width * scale), Math.round(height * scale));
  const context = picture.getContext("2d")!;
  context.fillStyle = getComputedStyle(document.body).getPropertyValue("--surface");
  context.fillRect(0, 0, picture.width, picture.height);
  context.imageSmoothingEnabled = false;
  context.scale(scale, scale);
  boxes.forEach((box, i) => {
    context.drawImage(canvases[i]!, box.left - left, box.top - top, box.width, box.height);
  });
  return picture.convertToBlob();
}
