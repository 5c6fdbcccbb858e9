// The command's rules for weights that were paired by their positions, or could be.
import type { PairingDoubt, Weight } from "../entry/files.js";
import { doubtText, namesText } from "../present/pairing.js";
import { Failure } from "./failure.js";
import type { Input } from "./input.js";

/** These store a kernel with its axes in an order of their own. */
const OWN_LAYOUTS = ["onnx", "tflite"];

type Pairs = [Weight, Weight][];

export const BY_POSITION_ADVICE = "--by-position pairs them in order";

/** Why some weights of one of the two models have no partner, and which they are. */
export const doubtLines = (doubts: PairingDoubt[], side: "a" | "b"): string[] =>
  doubts.flatMap((doubt) => [`${doubtText(doubt, doubt[side])}:`, `  ${namesText(doubt[side])}`]);

export function positionsJson(pairs: Pairs): { a: string; b: string }[] | undefined {
  return pairs.length > 0 ? pairs.map(([a, b]) => ({ a: a.name, b: b.name })) : undefined;
}

/** A square kernel would fit even where it is transposed, so between layouts only names count. */
export function refuseGuesses(format: string, source: Input, guesses: Pairs): void {
  const guess = guesses.find(([{ entry }]) => entry.shape.length > 1);
  const formats = [format, source.file.format];
  if (!guess || formats[0] === formats[1] || !formats.some((each) => OWN_LAYOUTS.includes(each)))
    return;
  throw new Failure(
    `${source.title}: only its position says that ${guess[1].name} is ${guess[0].name}, and ${formats.join(" and ")} may order its axes differently; give it that name`,
  );
}

export function doubtJson({ reason, a, b }: PairingDoubt): object {
  const namesOf = (weights: Weight[]): string[] => weights.map(({ name }) => name);
  return { reason, a: namesOf(a), b: namesOf(b) };
}
