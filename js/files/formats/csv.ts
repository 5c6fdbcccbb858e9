import type { Format } from "../common/format.js";
import { toCsv } from "../csv.js";

/** It is only written: a CSV states neither a dtype nor a shape. */
export const csv: Format<readonly []> = {
  names: [],
  besides: [],
  exports: [{ name: "csv", extensions: [".csv"], isText: true, isProto: false, encode: toCsv }],
};
