// Reads a slice that was typed, in NumPy's notation or TensorFlow's.
import { parseSlice, sliceShape } from "tensorproto";
import { clamp, type Range } from "../display/geometry.js";
import { plural } from "../display/words.js";

/** For each axis, one index or a range. */
export type TypedSlice = (number | Range)[];

function readPart(part: string, size: number, axis: number): number | Range {
  const fromStart = (text: string): number => Number(text) + (Number(text) < 0 ? size : 0);
  if (/^-?\d+$/.test(part)) {
    const index = fromStart(part);
    if (index >= 0 && index < size) return index;
    throw new Error(`Index ${part} is outside axis ${axis}, which has size ${size}.`);
  }
  const [, from, to, step] = /^(-?\d+|):(-?\d+|)(?::(-?\d*))?$/.exec(part) ?? [];
  if (from === undefined) throw new Error(`Expected an index or start:end, found "${part}".`);
  if (step && step !== "1") throw new Error(`Expected a step of 1, found ${step}.`);
  const start = from ? clamp(fromStart(from), 0, size) : 0;
  const end = to ? clamp(fromStart(to), 0, size) : size;
  if (start >= end) throw new Error(`${part} takes nothing from axis ${axis}, of size ${size}.`);
  return { start, end };
}

/** How NumPy prints the numbers of an index that it has found: `np.int64(3)`, or `array([3])`. */
const WRAPPED_NUMBER = /(?:np\.\w+|array)\(\[?(-?\d+)\]?\)/g;

/** Without brackets or spaces. NumPy prints an index as `[1 2 3]`, so spaces may stand for commas. */
const bareOf = (text: string): string =>
  text
    .replace(WRAPPED_NUMBER, "$1")
    .trim()
    .replace(/^[[(]+(.*?)[\])]+$/, "$1")
    .trim()
    .replace(/\s*([,:])\s*/g, "$1")
    .replace(/(?<=\d)\s+(?=-?\d)/g, ",");

export function readSlice(text: string, shape: number[]): TypedSlice {
  const bare = bareOf(text);
  // With one such extent for each axis, the text cannot also be valid NumPy.
  const extents = bare.split(":");
  if (extents.length === shape.length && extents.every((part) => /^(\d+,\d+|-)$/.test(part))) {
    const sizes = sliceShape(bare, shape);
    return parseSlice(bare).map(({ start }, axis) => ({ start, end: start + sizes[axis]! }));
  }
  const parts = bare === "" ? [] : bare.replace(/,$/, "").split(",");
  const gap = parts.includes("...") ? parts.indexOf("...") : parts.length;
  parts.splice(gap, 1);
  if (parts.length > shape.length) {
    const most = plural(shape.length, "axis", "axes");
    throw new Error(`Expected at most ${most}, found ${parts.length}.`);
  }
  parts.splice(gap, 0, ...Array<string>(shape.length - parts.length).fill(":"));
  return parts.map((part, axis) => readPart(part, shape[axis]!, axis));
}
