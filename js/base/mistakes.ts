// The usual first mistakes. For each, an error ends with the call that was probably meant.
import { tagOf } from "./errors.js";

const has = (value: unknown, key: string): boolean => key in Object(value);

/** Advice for a value that was given in place of a tensor, or nothing. */
export function adviceForTensor(value: unknown): string {
  if (has(value, "then")) return "await it first";
  if (has(value, "dims")) return "write { dtype: t.type, shape: t.dims, data: t.data }";
  if (has(value, "dataSync")) return "use fromTfjs(t)";
  if (has(value, "stride")) return "use fromNdarray(array)";
  if (has(value, "width")) return "use fromImage(image)";
  if (has(value, "tensorShape") || has(value, "tensor_shape")) return "use fromMessage(message)";
  if (tagOf(value) === "Uint8Array") return "use decode(bytes), or tensor(values, shape)";
  return value === undefined || value === null || tagOf(value) === "Object"
    ? ""
    : "use tensor(values, shape)";
}

/** Advice for a value that was given in place of bytes, or nothing. */
export function adviceForBytes(value: unknown): string {
  if (has(value, "then")) return "await it first";
  if (has(value, "arrayBuffer")) return `use await ${tagOf(value).toLowerCase()}.arrayBuffer()`;
  if (typeof value === "string")
    return 'for base64 use Buffer.from(text, "base64") or Uint8Array.fromBase64(text), and for other text fromJson() or fromText()';
  return has(value, "dtype") && !has(value, "data") ? "use fromMessage(message)" : "";
}

const OTHER_NAMES: Record<string, string | undefined> = {
  float: "float32",
  double: "float64",
  half: "float16",
  int: "int32",
  long: "int64",
};

/** Our spelling of a dtype's name from TensorFlow's enum, Python or C. */
export function respellDType(name: string): string {
  const bare = name.toLowerCase().replace(/^(dt_|tf\.|np\.)/, "");
  return Object.hasOwn(OTHER_NAMES, bare) ? (OTHER_NAMES[bare] as string) : bare;
}
