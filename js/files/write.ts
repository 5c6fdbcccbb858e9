import { encode } from "../codec.js";
import { unexpected } from "../errors.js";
import { FLOAT64 } from "../runtime/arrays.js";
import { checkBytes, checkString } from "../runtime/check.js";
import type { Bytes, Tensor } from "../types.js";
import { files } from "./common/module.js";

/** The bytes of a TFRecord file. A tensor is written as by `encode`, and a string as UTF-8. */
export function writeRecords(records: Iterable<Bytes | Tensor | string>): Uint8Array<ArrayBuffer> {
  const isList = typeof records === "object" && Symbol.iterator in Object(records);
  if (!isList || ArrayBuffer.isView(records)) unexpected("a list of records", records);
  // The iterator runs to its end first, as it may call the module itself.
  const payloads = Array.from(records, (record) => {
    if (typeof record === "string") return checkString(record);
    return "dtype" in Object(record) ? encode(record as Tensor) : checkBytes(record, "a record");
  });
  const sizes = Float64Array.from(payloads, ({ length }) => length);
  return files.call((wasm, host) => {
    const held = host.hold(sizes, FLOAT64);
    for (const payload of payloads) host.hold(payload);
    return host.value(wasm.writeRecords(held + 1, held, sizes.length)) as Uint8Array<ArrayBuffer>;
  });
}
