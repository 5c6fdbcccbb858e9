import { dataBlockOf } from "../../files/formats.js";
import { samplesIn } from "../../files/support.js";
import { concat, field, fromHex, tensorProto, utf8, varint } from "../../support/bytes.js";

const tables = [
  ...samplesIn("checkpoint_v1", /ckpt/),
  ...samplesIn("checkpoint_v2", /index$/).filter(({ length }) => length < 1 << 16),
];
const variant = concat(field(1, utf8("List")), field(3, tensorProto(1, [2])));

export default [
  ...tables.map(dataBlockOf),
  ...tables.flatMap((table) => [table.subarray(-48), table.subarray(-70, -53)]),
  fromHex("02 0102 00000000 616263"),
  concat(varint(1), varint(variant.length), variant, new Uint8Array(4)),
];
