// The other libraries, each with the fastest glue found between its messages and a typed array
// that owns its memory. The glue is told the dtype and the field, and checks nothing.
import { create, fromBinary, toBinary } from "@bufbuild/protobuf";
import { PbfReader, PbfWriter } from "pbf";
import protobuf from "protobufjs";
import { DTYPES } from "../../../dist/generated/tables.js";
import { TensorProtoSchema } from "tensorproto/messages";

const snakeCase = (name) => name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
const arrayTypeOf = (dtype) => globalThis[DTYPES[dtype].array];
const bytesOf = (data) => new Uint8Array(data.buffer, data.byteOffset, data.byteLength);

/** Numbers become 64-bit integers half by half, which avoids a BigInt for each. */
function int64sFromNumbers(count, next) {
  const halves = new Int32Array(2 * count);
  for (let i = 0; i < count; i++) {
    const value = next(i);
    halves[2 * i] = value | 0;
    halves[2 * i + 1] = Math.floor(value / 2 ** 32);
  }
  return new BigInt64Array(halves.buffer);
}

function int64sToNumbers(data) {
  const halves = new Int32Array(data.buffer);
  const numbers = new Float64Array(data.length);
  for (let i = 0; i < data.length; i++)
    numbers[i] = halves[2 * i + 1] * 2 ** 32 + (halves[2 * i] >>> 0);
  return numbers;
}

function int64sFromLongs(longs) {
  const halves = new Int32Array(2 * longs.length);
  for (let i = 0; i < longs.length; i++) {
    halves[2 * i] = longs[i].low;
    halves[2 * i + 1] = longs[i].high;
  }
  return new BigInt64Array(halves.buffer);
}

function int64sToLongs(data) {
  const halves = new Int32Array(data.buffer);
  const longs = new Array(data.length);
  for (let i = 0; i < data.length; i++) longs[i] = { low: halves[2 * i], high: halves[2 * i + 1] };
  return longs;
}

/** Returns functions from a field's value to `data`, and back. Typed arrays go in as they are. */
function converters({ dtype, field }, int64s) {
  const Type = arrayTypeOf(dtype);
  const same = (value) => value;
  if (field === "stringVal") return [same, same];
  if (field === "tensorContent") {
    const copy = (bytes) => {
      const data = new Type(bytes.length / Type.BYTES_PER_ELEMENT);
      bytesOf(data).set(bytes);
      return data;
    };
    return [
      (bytes) => (bytes.length > 64 ? new Type(new Uint8Array(bytes).buffer) : copy(bytes)),
      bytesOf,
    ];
  }
  if (field === "boolVal") {
    const fromBooleans = (values) => {
      const data = new Uint8Array(values.length);
      for (let i = 0; i < data.length; i++) data[i] = values[i] & 1;
      return data;
    };
    return [fromBooleans, same];
  }
  return (dtype === "int64" && int64s) || [(values) => new Type(values), same];
}

/** Strings come out as views of the input, so one copy of it makes them owned. */
const inputFor = ({ field }, bytes) => (field === "stringVal" ? new Uint8Array(bytes) : bytes);

function protobufjs(workload, { protobufjsSchema }) {
  const TensorProto = protobuf.Root.fromJSON(protobufjsSchema).lookupType("TensorProto");
  const [toData, toValue] = converters(workload, [int64sFromLongs, int64sToLongs]);
  const { dtype, field } = workload;
  const { number } = DTYPES[dtype];
  return {
    decode(bytes) {
      const message = TensorProto.decode(new protobuf.Reader(inputFor(workload, bytes)));
      return {
        dtype,
        shape: message.tensorShape.dim.map(({ size }) => size.toNumber()),
        data: toData(message[field]),
      };
    },
    encode({ shape, data }) {
      const tensorShape = { dim: shape.map((size) => ({ size })) };
      return TensorProto.encode({ dtype: number, tensorShape, [field]: toValue(data) }).finish();
    },
  };
}

/** pbf reads an int64 as a double, so it is wrong past 2^53; no workload goes there. */
function pbf(workload, { pbfCode }) {
  const { readTensorProto, writeTensorProto } = new Function(
    "exports",
    `${pbfCode}; return exports`,
  )({});
  const fromNumbers = (values) => int64sFromNumbers(values.length, (i) => values[i]);
  const [toData, toValue] = converters(workload, [fromNumbers, int64sToNumbers]);
  const { dtype } = workload;
  const { number } = DTYPES[dtype];
  const field = snakeCase(workload.field);
  return {
    decode(bytes) {
      const message = readTensorProto(new PbfReader(inputFor(workload, bytes)));
      return {
        dtype,
        shape: message.tensor_shape.dim.map(({ size }) => size),
        data: toData(message[field]),
      };
    },
    encode({ shape, data }) {
      const writer = new PbfWriter(new Uint8Array(32 + (data.byteLength ?? 12 * data.length)));
      const dim = shape.map((size) => ({ size }));
      writeTensorProto({ dtype: number, tensor_shape: { dim }, [field]: toValue(data) }, writer);
      return writer.finish();
    },
  };
}

function protobufEs(workload) {
  const [toData, toValue] = converters(workload);
  const { dtype, field } = workload;
  const { number } = DTYPES[dtype];
  return {
    decode(bytes) {
      const message = fromBinary(TensorProtoSchema, inputFor(workload, bytes));
      return {
        dtype,
        shape: message.tensorShape.dim.map(({ size }) => Number(size)),
        data: toData(message[field]),
      };
    },
    encode({ shape, data }) {
      const dim = shape.map((size) => ({ size: BigInt(size) }));
      const message = create(TensorProtoSchema, { dtype: number, tensorShape: { dim } });
      message[field] = field === "boolVal" ? Array.from(data, Boolean) : toValue(data);
      return toBinary(TensorProtoSchema, message);
    },
  };
}

export const PEERS = { protobufjs, pbf, "Protobuf-ES": protobufEs };

/**
 * No longer glue but a decoder of its own: it skips the generated code, and loops over pbf's varint
 * reader straight into the result. It takes only one packed run of all the values, after the shape.
 */
export function decodeByHand({ dtype, field }) {
  if (!["intVal", "halfVal", "int64Val", "boolVal"].includes(field)) return undefined;
  const Type = arrayTypeOf(dtype);
  // A loop of its own for each workload, as a user would have, keeps its stores monomorphic.
  const fill = new Function(
    "reader",
    "data",
    `/* ${dtype} */ for (let i = 0; i < data.length; i++) data[i] = reader.readVarint(true); return data`,
  );
  return (bytes) => {
    const reader = new PbfReader(bytes);
    // The dtype's tag and value, the tags and lengths of the shape and its dim, and the size's tag.
    for (let i = 0; i < 7; i++) reader.readVarint();
    const count = reader.readVarint();
    reader.readVarint();
    reader.readVarint();
    const data =
      dtype === "int64"
        ? int64sFromNumbers(count, () => reader.readVarint(true))
        : fill(reader, new Type(count));
    return { dtype, shape: [count], data };
  };
}
