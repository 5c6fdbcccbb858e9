import { floats, ints, NO_LIST, strings } from "../../examples/support.js";
import { example, mapEntry, payloadsOf } from "../../files/formats.js";
import { samplesIn } from "../../files/support.js";
import { concat, field, tensorProto, varintField } from "../../support/bytes.js";

const long = Array.from({ length: 70 }, (_, i) => (-3n) ** BigInt(i % 39));

export default [
  ...samplesIn("tfrecord", /examples\.tfrecord$/).flatMap((file) => payloadsOf(file).slice(0, 3)),
  example({ a: ints(...long), b: floats(1, 2), c: strings("x", "") }),
  concat(example({ a: ints(1) }), example({ a: NO_LIST, b: field(3, varintField(1, 300)) })),
  concat(
    example({}),
    field(2, mapEntry(1, "l", field(1, ints(1)), field(1), field(1, ints(2, 3)))),
  ),
  concat(
    field(1, example({ a: ints(1) })),
    field(1, example({})),
    field(2, example({ q: floats(1) })),
  ),
  example({ t: strings(tensorProto(3, [2], field(7, Uint8Array.of(1, 2)))) }),
];
