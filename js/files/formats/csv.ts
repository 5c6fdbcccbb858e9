import type { Format } from "../listing/format.js";
import { toCsv } from "../csv.js";

/** It is only written: a CSV states neither a dtype nor a shape. */
export const csv: Format<readonly []> = {
  names: [],
  besides: [],
  exports: [{ name: "csv", extensions: [".csv"], isText: true, isProto: false, encode: toCsv }],
};
