// Builds event files by hand, independently of the code under test.
import { mkdirSync, mkdtempSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { floatBytes } from "../examples/support.js";
import { record } from "../files/formats.js";
import { scratchFolder } from "../files/support.js";
import { bytesOf, concat, field, tag, utf8, varintField } from "../support/bytes.js";

/** These two give a Summary.Value. */
export const simple = (name, value) => concat(field(1, utf8(name)), tag(2, 5), floatBytes([value]));
export const tensorValue = (name, proto, plugin) =>
  concat(
    field(1, utf8(name)),
    field(8, proto),
    plugin ? field(9, field(1, field(1, utf8(plugin)))) : [],
  );

export const timeOf = (step) => 1000 + step / 4;

export function event(step, ...values) {
  const time = concat(tag(1, 1), bytesOf(Float64Array.of(timeOf(step))));
  const summary = field(
    5,
    values.map((value) => field(1, value)),
  );
  return concat(time, step === 0 ? [] : varintField(2, step), summary);
}

/** Records of one tag, from `[step, value]` pairs. */
export const pointsOf = (name, ...points) =>
  concat(points.map(([step, value]) => record(event(step, simple(name, value)))));

const scratch = scratchFolder();

/** A new folder with these files. */
export function logFolder(files = {}) {
  const folder = mkdtempSync(join(scratch, "logs"));
  for (const [path, bytes] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), bytes);
  }
  return folder;
}

/** "run tag step=value ..." for each series. */
export const brief = (list) =>
  list.map(({ run, tag: name, steps, values }) =>
    [run, name, ...Array.from(steps, (step, i) => `${step}=${values[i]}`)].join(" "),
  );
