// Builds protobuf bytes by hand, independently of the code under test.

export const fromBase64 = (text) => new Uint8Array(Buffer.from(text, "base64"));
export const fromHex = (text) => new Uint8Array(Buffer.from(text.replace(/\s/g, ""), "hex"));
export const utf8 = (text) => new TextEncoder().encode(text);
export const bytesOf = (view) => new Uint8Array(view.buffer, view.byteOffset, view.byteLength);

/** Joins byte arrays, or lists of them. */
export function concat(...parts) {
  return new Uint8Array(Buffer.concat(parts.flat()));
}

/** `padTo` adds empty groups, as some writers do. */
export function varint(value, padTo = 1) {
  const bytes = [];
  let rest = BigInt.asUintN(64, BigInt(value));
  for (; rest > 127n || bytes.length + 1 < padTo; rest >>= 7n)
    bytes.push(Number(rest & 127n) | 128);
  return Uint8Array.of(...bytes, Number(rest));
}

export const tag = (number, wireType) => varint(number * 8 + wireType);
export const varintField = (number, value) => concat(tag(number, 0), varint(value));

export function field(number, ...parts) {
  const payload = concat(...parts);
  return concat(tag(number, 2), varint(payload.length), payload);
}

export const packed = (number, values) =>
  field(
    number,
    values.map((value) => varint(value)),
  );

/** A TensorProto of a DataType number and a shape, followed by any fields. */
export function tensorProto(dtype, shape, ...fields) {
  const dims = shape.map((size) => field(2, varintField(1, size)));
  return concat(varintField(1, dtype), field(2, dims), ...fields);
}
