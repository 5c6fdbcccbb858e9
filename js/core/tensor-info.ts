import { unexpected } from "../base/errors.js";
import {
  checkBytes,
  checkDepth,
  checkInteger,
  checkList,
  checkObject,
  checkPartialShape,
  checkStatedDType,
  checkText,
} from "../base/check.js";
import { infoModule } from "../wasm/info-module.js";
import type { Bytes, PartialShape, StatedDType } from "../base/types.js";

/** The static type of a composite tensor. */
export interface TypeSpec {
  /** A TypeSpecClass, such as `"RAGGED_TENSOR_SPEC"`; a number if it is unknown. */
  class: string | number;
  /** The name of a class that Python code registered. */
  className: string;
  /** The number of dense tensors that make up a value. */
  numFlatComponents: number;
  /** A serialized StructuredValue, which `tensorproto/messages` can read. */
  state: Uint8Array | null;
}

/** The names in the graph of the tensors behind an input or output: one, three, or those of its components. */
export type TensorEncoding =
  | { kind: "dense"; name: string }
  | { kind: "sparse"; valuesName: string; indicesName: string; denseShapeName: string }
  | { kind: "composite"; typeSpec: TypeSpec | null; components: TensorInfo[] };

/** One input or output of a signature. A composite one has no dtype or shape of its own. */
export interface TensorInfo {
  /** A dtype, with `_ref` for a TF1 variable. It is `null` if there is none, and a number if it is unknown. */
  dtype: StatedDType;
  /** The sizes, with `null` for an unknown one. It is `null` for an unknown rank, and for a composite. */
  shape: PartialShape;
  /** Whether the value is dense, sparse or composite, and its names in the graph. */
  encoding: TensorEncoding;
  /** One for each axis; present if any axis has a name. */
  dimNames?: string[];
  /** The message has no shape at all. TensorFlow reads that as `[]`; `checkTensor` allows any. */
  shapeOmitted?: true;
}

const INT32 = [-(2 ** 31), 2 ** 31 - 1] as const;

function checkTypeSpec(value: unknown): object {
  const {
    class: kind = 0,
    className = "",
    numFlatComponents = 0,
    state = null,
  } = checkObject(value, "a type spec");
  return {
    class: typeof kind === "string" ? kind : checkInteger(kind, "class", ...INT32),
    className: checkText(className, "className"),
    numFlatComponents: checkInteger(numFlatComponents, "numFlatComponents", ...INT32),
    state: state === null ? null : checkBytes(state, "state"),
  };
}

function checkEncoding(value: unknown, depth: number): CheckedInfo["encoding"] {
  const encoding = checkObject(value, "an encoding");
  const { kind, typeSpec = null } = encoding;
  const names = (...keys: string[]): object =>
    Object.fromEntries(keys.map((key) => [key, checkText(encoding[key] ?? "", key)]));
  if (kind === "dense") return { kind, ...names("name") };
  if (kind === "sparse") return { kind, ...names("valuesName", "indicesName", "denseShapeName") };
  if (kind !== "composite") unexpected("an encoding of kind dense, sparse or composite", kind);
  const parts = {
    typeSpec: typeSpec === null ? null : checkTypeSpec(typeSpec),
    components: checkList(encoding.components, "components", (component) =>
      checkInfo(component, depth + 2),
    ),
  };
  return { kind, ...parts };
}

/** A TensorInfo as the C++ reads it. `shape` is undefined where the message has none. */
export interface CheckedInfo {
  dtype: number;
  shape?: number[] | null;
  dimNames: string[];
  encoding: { kind: string; name?: string; valuesName?: string };
}

function checkInfo(value: unknown, depth = 0): CheckedInfo {
  checkDepth(depth + 2);
  const info = checkObject(value, "a TensorInfo as { dtype, shape, encoding }");
  const encoding = checkEncoding(info.encoding, depth);
  const shape = checkPartialShape(info.shape ?? null);
  const isOmitted =
    shape === null
      ? encoding.kind === "composite"
      : info.shapeOmitted === true && shape.length === 0;
  return {
    dtype: checkStatedDType(info.dtype),
    shape: isOmitted ? undefined : shape,
    dimNames: checkList(info.dimNames ?? [], "dimNames", (name) =>
      checkText(name, "a dimension's name"),
    ),
    encoding,
  };
}

/** Decodes a serialized TensorInfo. */
export function decodeTensorInfo(bytes: Bytes): TensorInfo {
  const input = checkBytes(bytes);
  return infoModule.call((wasm, host) => wasm.decodeTensorInfo(host.hold(input), input.length));
}

/** Encodes a TensorInfo, in protobuf's deterministic order. */
export function encodeTensorInfo(info: TensorInfo): Uint8Array<ArrayBuffer> {
  const checked = checkInfo(info);
  return infoModule.call((wasm) => wasm.encodeTensorInfo(checked));
}
