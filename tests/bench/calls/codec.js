// The codec's other forms, and slices apart from a tensor, beside protobufjs or a few plain lines.
import protobuf from "protobufjs";
import * as tp from "tensorproto";
import { toCsv, toNpy } from "tensorproto/files";
import { bytesOf, floats, shapeOf, toFloats, vectorOf, words } from "./inputs.js";
import { once, rowsFrom } from "./rows.js";

const WIDTHS = { float32: { bits: 32 } };
const EXTENTS = [
  { start: 2, length: 10 },
  { start: 0, length: null },
];
const OTHER_EXTENTS = [{ start: 5, length: 20 }, EXTENTS[1]];
const encoder = new TextEncoder();

const messageOf = (size) => tp.encode(vectorOf(size));
const stringsOf = (size) => tp.encode(tp.tensor(words(size)));
const toMessage = ({ data }) => ({
  dtype: 1,
  tensorShape: shapeOf(data.length),
  tensorContent: bytesOf(data),
});

function fieldsOf(bytes) {
  const [reader, fields] = [protobuf.Reader.create(bytes), []];
  while (reader.pos < reader.len) {
    const [start, tag] = [reader.pos, reader.uint32()];
    fields.push({ number: tag >>> 3, start, end: reader.skipType(tag & 7).pos });
  }
  return fields;
}

function halvesOf(size) {
  const half = Math.floor(size / 2);
  const parts = [0, half].map((start) => ({
    slice: [{ start, length: half }],
    tensor: vectorOf(half),
  }));
  return { shape: [2 * half], parts };
}

function setParts({ shape, parts }) {
  const whole = new Float32Array(shape[0]);
  for (const { slice, tensor } of parts) whole.set(tensor.data, slice[0].start);
  return whole;
}

const overlapOf = (extents) =>
  extents.map(({ start, length }, axis) => {
    const other = OTHER_EXTENTS[axis];
    const first = Math.max(start, other.start);
    return {
      start: first,
      length: length && Math.min(start + length, other.start + other.length) - first,
    };
  });

const sizesIn = (extents, shape) => extents.map(({ length }, axis) => length ?? shape[axis]);

/** A TensorList of `size` elements in all, ten to an item. */
const listOf = (size) => ({
  typeName: "tensorflow::TensorList",
  // No slot is unset, the dtype is float32, and the limit is 1.
  metadata: Uint8Array.of(0, 1, 1),
  tensors: Array.from({ length: size / 10 }, () => tp.tensor(floats(10))),
});

function npyOf({ shape, data }) {
  const head = `{'descr': '<f4', 'fortran_order': False, 'shape': (${shape},), }`.padEnd(117);
  const file = new Uint8Array(128 + data.byteLength);
  file.set([0x93, ...encoder.encode("NUMPY"), 1, 0, 118, 0]);
  encoder.encodeInto(`${head}\n`, file.subarray(10));
  file.set(bytesOf(data), 128);
  return file;
}

export function codecRows(root) {
  const [Tensor, Slice] = ["TensorProto", "TensorSliceProto"].map((name) =>
    root.lookupType(`tensorflow.${name}`),
  );
  const encodeWithThem = (source) => Tensor.encode(toMessage(source));
  const packedOf = (size) => {
    const bytes = stringsOf(size);
    return {
      packed: tp.decodeStrings(bytes),
      message: { dtype: 7, stringVal: tp.decode(bytes).data },
    };
  };
  return rowsFrom([
    [
      "`decode`",
      "protobufjs",
      messageOf,
      tp.decode,
      (bytes) => toFloats(Tensor.decode(bytes).tensorContent),
    ],
    ["`encode`", "protobufjs", vectorOf, tp.encode, (t) => encodeWithThem(t).finish()],
    [
      "`encodedLength`",
      "protobufjs's `encode`",
      vectorOf,
      tp.encodedLength,
      (t) => encodeWithThem(t).finish().length,
    ],
    ["`decodeStrings`", "protobufjs", stringsOf, tp.decodeStrings, (bytes) => Tensor.decode(bytes)],
    [
      "`encodeStrings`",
      "protobufjs",
      packedOf,
      ({ packed }) => tp.encodeStrings(packed),
      ({ message }) => Tensor.encode(message).finish(),
    ],
    ["`inspect`", "protobufjs's `decode`", messageOf, tp.inspect, (bytes) => Tensor.decode(bytes)],
    ["`listFields`", "protobufjs's reader", messageOf, tp.listFields, fieldsOf],
    [
      "`locate`",
      "protobufjs's `decode`",
      messageOf,
      (bytes) => tp.locate(bytes, { index: 3 }),
      (bytes) => Tensor.decode(bytes).tensorContent.byteOffset + 12,
    ],
    [
      "`unpackVariant`",
      "a copy of its list",
      listOf,
      tp.unpackVariant,
      ({ tensors }) => [...tensors],
    ],
    ["`toNpy`", "a header and `set`", vectorOf, toNpy, npyOf],
    ["`toCsv`", "`join`", vectorOf, toCsv, ({ data }) => data.join("\n")],
    [
      "`format`",
      "`join` of up to 1,000",
      vectorOf,
      tp.format,
      ({ data }) => data.subarray(0, data.length > 1000 ? 6 : 1000).join(", "),
    ],
    [
      "`assemble` of two",
      "`set` in a loop",
      halvesOf,
      ({ shape, parts }) => tp.assemble(shape, parts),
      setParts,
    ],
    ["`dtypeInfo`", "a table", once("float32"), tp.dtypeInfo, (dtype) => WIDTHS[dtype]],
    [
      "`parseSlice`",
      "`split`",
      once("2,10:-"),
      tp.parseSlice,
      (text) => text.split(":").map((extent) => extent.split(",").map(Number)),
    ],
    [
      "`formatSlice`",
      "`join`",
      once(EXTENTS),
      tp.formatSlice,
      (extents) =>
        extents.map(({ start, length }) => (length ? `${start},${length}` : "-")).join(":"),
    ],
    [
      "`decodeSlice`",
      "protobufjs",
      once(tp.encodeSlice(EXTENTS)),
      tp.decodeSlice,
      (bytes) => Slice.decode(bytes),
    ],
    [
      "`encodeSlice`",
      "protobufjs",
      once(EXTENTS),
      tp.encodeSlice,
      (extent) => Slice.encode({ extent }).finish(),
    ],
    [
      "`intersectSlices`",
      "`map`",
      once(EXTENTS),
      (extents) => tp.intersectSlices(extents, OTHER_EXTENTS),
      overlapOf,
    ],
    [
      "`sliceShape`",
      "`map`",
      once([20, 30]),
      (shape) => tp.sliceShape(EXTENTS, shape),
      (shape) => sizesIn(EXTENTS, shape),
    ],
    [
      "`resolveSlice`",
      "`map`",
      once([20, 30]),
      (shape) => tp.resolveSlice(EXTENTS, shape),
      (shape) => ({ slice: EXTENTS, shape: sizesIn(EXTENTS, shape) }),
    ],
  ]);
}
