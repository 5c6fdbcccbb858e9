// Tells of the weights that were paired by their order, since their names had nothing in common.
import type { Weight } from "../entry/files.js";
import { Failure } from "./failure.js";
import type { Input } from "./input.js";
import { oneLine } from "../present/words.js";

const MAX_NAMED = 3;
/** These store a kernel with its axes in an order of their own. */
const OWN_LAYOUTS = ["onnx", "tflite"];

type Pairs = [Weight, Weight][];

export function positionLines(pairs: Pairs): string[] {
  if (pairs.length === 0) return [];
  const named = pairs.slice(0, MAX_NAMED).map(([a, b]) => `${a.name} with ${b.name}`);
  const more = pairs.length > named.length ? ` and ${pairs.length - named.length} more` : "";
  return [oneLine(`paired by position: ${named.join(", ")}${more}`)];
}

export function positionsJson(pairs: Pairs): { a: string; b: string }[] | undefined {
  return pairs.length > 0 ? pairs.map(([a, b]) => ({ a: a.name, b: b.name })) : undefined;
}

/** A square kernel would fit even where it is transposed, so between layouts only names count. */
export function refuseGuesses(format: string, source: Input, [guess]: Pairs): void {
  const formats = [format, source.file.format];
  if (!guess || formats[0] === formats[1] || !formats.some((each) => OWN_LAYOUTS.includes(each)))
    return;
  throw new Failure(
    `${source.title}: only its position says that ${guess[1].name} is ${guess[0].name}, and ${formats.join(" and ")} may order its axes differently; give it that name`,
  );
}
