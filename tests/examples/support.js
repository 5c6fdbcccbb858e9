// Builds Examples by hand, independently of the code under test.
import { concat, field, packed, utf8 } from "../support/bytes.js";
import { example, record } from "../files/formats.js";

export const floatBytes = (values) => new Uint8Array(Float32Array.from(values).buffer);

/** These three give a serialized Feature. */
export const ints = (...values) => field(3, values.length > 0 ? packed(1, values) : []);
export const floats = (...values) =>
  field(2, values.length > 0 ? field(1, floatBytes(values)) : []);
export const strings = (...values) =>
  field(
    1,
    values.map((value) => field(1, typeof value === "string" ? utf8(value) : value)),
  );
export const NO_LIST = new Uint8Array(0);

export const fileOf = (payloads) => concat(payloads.map(record));

/** Examples whose `id` counts from `first`. */
export const numbered = (count, first = 0, more = () => ({})) =>
  Array.from({ length: count }, (_, i) => example({ id: ints(first + i), ...more(first + i) }));

export const range = (count, first = 0) => Array.from({ length: count }, (_, i) => first + i);

export const texts = (list) => list.map((bytes) => Buffer.from(bytes).toString());

/** The items that come before any failure, and that failure. */
export async function collectUntilFault(sequence) {
  const items = [];
  try {
    for await (const item of sequence) items.push(item);
    return { items };
  } catch (fault) {
    return { items, fault };
  }
}

export async function collect(sequence) {
  const { items, fault } = await collectUntilFault(sequence);
  if (fault) throw fault;
  return items;
}

export const idsOf = (batches) =>
  batches.flatMap(({ columns }) => Array.from(columns.id.data, Number));
