// A record as one line of JSON. docs/datasets.md describes the form.
import { base64Encode } from "@bufbuild/protobuf/wire";
import { checkBytes } from "../runtime/check.js";
import { quote, TensorProtoError } from "../runtime/errors.js";
import type { Bytes } from "../runtime/types.js";
import { decodeStored } from "./decode.js";
import type { FeatureTensor } from "./types.js";

export const USUAL_NAN = 0x7fc00000;
const FLOAT32_DIGITS = [6, 7, 8, 9];

const utf8 = /* @__PURE__ */ new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });

function floatJson(value: number, index: number, all: Float32Array): string {
  if (Number.isNaN(value)) {
    const bits = new Uint32Array(all.buffer, all.byteOffset)[index] as number;
    return bits === USUAL_NAN ? '"NaN"' : `"NaN:${bits.toString(16)}"`;
  }
  if (!Number.isFinite(value)) return `"${value}"`;
  if (Object.is(value, -0)) return "-0.0";
  let shortest = value;
  for (const digits of FLOAT32_DIGITS) {
    shortest = Number(value.toPrecision(digits));
    if (Math.fround(shortest) === value) break;
  }
  return String(shortest);
}

const integerJson = (value: bigint): string =>
  Number.isSafeInteger(Number(value)) ? String(value) : `"${value}"`;

function stringJson(bytes: Uint8Array): string {
  try {
    return quote(utf8.decode(bytes));
  } catch {
    return `{"b64":"${base64Encode(bytes)}"}`;
  }
}

function featureJson(list: FeatureTensor | null): string {
  if (list === null) return "null";
  const { dtype, data } = list;
  const items =
    dtype === "string"
      ? data.map(stringJson)
      : dtype === "int64"
        ? Array.from(data, integerJson)
        : Array.from(data, (value, index) => floatJson(value, index, data));
  return `{"${dtype}":[${items.join(",")}]}`;
}

const mapJson = <Value>(map: Record<string, Value>, json: (value: Value) => string): string =>
  `{${Object.entries(map)
    .map(([name, value]) => `${quote(name)}:${json(value)}`)
    .join(",")}}`;

/** An Example, a SequenceExample or any other record as one line of JSON, which loses nothing. */
export function toJsonLine(bytes: Bytes): string {
  const record = checkBytes(bytes);
  let stored;
  try {
    // An empty record is an Example too, but not the one that `{}` stands for.
    if (record.length > 0) stored = decodeStored(record, true, { copy: false });
  } catch (error) {
    if (!(error instanceof TensorProtoError) || error.code === "OUT_OF_MEMORY") throw error;
  }
  if (!stored || stored.hasSkipped) return `{"@bytes":"${base64Encode(record)}"}`;
  const { context, featureLists } = stored;
  const features = mapJson(context, featureJson);
  if (Object.keys(featureLists).length > 0) {
    const lists = mapJson(featureLists, (steps) => `[${steps.map(featureJson).join(",")}]`);
    return `{"@context":${features},"@featureLists":${lists}}`;
  }
  const isAmbiguous = Object.keys(context).some((name) => name.startsWith("@"));
  return isAmbiguous ? `{"@context":${features}}` : features;
}
