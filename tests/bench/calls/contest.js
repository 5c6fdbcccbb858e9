// Times every row at each of its sizes. It runs in Node and in a browser.
import protobuf from "protobufjs";
import { duration, race, speedup, table } from "../measure.js";
import { codecRows } from "./codec.js";
import { exampleRows } from "./examples.js";
import { messageRows } from "./messages.js";
import { OPERATION_ROWS } from "./operations.js";
import { PIXEL_ROWS } from "./pixels.js";
import { servingRows } from "./serving.js";

/** The number of elements. Three are not round, so that no kernel meets only whole vectors. */
const SIZES = [10, 1000, 10_007, 150_529, 1_000_003];
const TIMING = { rounds: 9, sampleMs: 6 };
const WARM_UP_MS = 150;

function cell(make, size) {
  const tasks = make(size);
  if (!tasks) return "";
  // An engine optimises a call only after some thousands of them, or some time in a loop.
  for (const end = performance.now() + WARM_UP_MS; performance.now() < end;)
    Object.values(tasks).forEach((task) => task());
  const { ours, plain } = race(tasks, TIMING);
  return `${speedup(plain, ours)} (${duration(ours)})`;
}

/** `schema` is what protobufjs makes of proto/, as JSON. */
export function allRows(schema) {
  const root = protobuf.Root.fromJSON(schema);
  const besideProtobuf = [codecRows, messageRows, servingRows, exampleRows].flatMap((rowsOf) =>
    rowsOf(root),
  );
  return [...PIXEL_ROWS, ...OPERATION_ROWS, ...besideProtobuf];
}

export function runCalls({ title, only, schema }) {
  const rows = allRows(schema)
    .filter(([name]) => name.includes(only))
    .map(([name, beside, make]) => [name, beside, ...SIZES.map((size) => cell(make, size))]);
  const header = ["Call", "Beside", ...SIZES.map((size) => size.toLocaleString("en"))];
  return table(`Times as fast as plain code, and our time, in ${title}`, header, rows);
}
