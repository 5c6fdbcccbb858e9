import { Random } from "../../support/random.js";

const random = new Random(1);
const logUniform = (bits) => Math.floor(2 ** (random.float() * bits));
const numbers = (Type, next) => (count) => new Type(count).map(next);
const floats = numbers(Float32Array, () => random.float() * 2 - 1);

/** Page faults swamp a single copy, and only many short samples find a stretch without them. */
const ONE_COPY = { rounds: 80, sampleMs: 10 };

/** `field` is the one that holds the data, as protobufjs and Protobuf-ES spell it. */
export const WORKLOADS = [
  {
    name: "`tensor_content`",
    dtype: "float32",
    field: "tensorContent",
    make: floats,
    timing: ONE_COPY,
  },
  { name: "`float_val`", dtype: "float32", field: "floatVal", make: floats, timing: ONE_COPY },
  {
    name: "`int_val`, int32",
    dtype: "int32",
    field: "intVal",
    make: numbers(Int32Array, () => logUniform(17)),
  },
  {
    name: "`int_val`, uint8",
    dtype: "uint8",
    field: "intVal",
    make: numbers(Uint8Array, () => random.below(256)),
  },
  {
    name: "`half_val`",
    dtype: "float16",
    field: "halfVal",
    make: numbers(Uint16Array, () => random.below(65536)),
  },
  {
    name: "`int64_val`",
    dtype: "int64",
    field: "int64Val",
    make: numbers(BigInt64Array, () => BigInt(logUniform(40))),
  },
  {
    name: "100,000 short strings",
    dtype: "string",
    field: "stringVal",
    count: 100_000,
    // Most of the time goes to collecting the views, so a sample must span several collections.
    timing: { rounds: 7, sampleMs: 400 },
    make: (count) => Array.from({ length: count }, () => random.bytes(1 + random.below(16))),
  },
  {
    name: "16 floats, `tensor_content`",
    dtype: "float32",
    field: "tensorContent",
    count: 16,
    make: floats,
  },
  { name: "16 floats, `float_val`", dtype: "float32", field: "floatVal", count: 16, make: floats },
  {
    name: "int32, half negative",
    dtype: "int32",
    field: "intVal",
    make: numbers(Int32Array, () => logUniform(17) * random.pick([1, -1])),
  },
  {
    name: "int32 below 128",
    dtype: "int32",
    field: "intVal",
    make: numbers(Int32Array, () => random.below(128)),
  },
  {
    name: "`bool_val`",
    dtype: "bool",
    field: "boolVal",
    make: numbers(Uint8Array, () => random.below(2)),
  },
];

export function tensorOf({ dtype, make, count = 1_000_000 }, scale = 1) {
  return { dtype, shape: [count * scale], data: make(count * scale) };
}

export const optionsOf = ({ field }) => ({
  storage: field === "tensorContent" ? "content" : "fields",
});
