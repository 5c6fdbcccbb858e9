// Checks a tensor against what a signature says of an input.
import { quote, unexpected } from "../base/errors.js";
import {
  checkDType,
  checkObject,
  checkPartialShape,
  checkShape,
  checkStatedDType,
  checkText,
} from "../base/check.js";
import type { PartialShape, StatedDType, TensorLike } from "../base/types.js";
import { ops } from "../wasm/ops-module.js";
import type { TensorInfo } from "./tensor-info.js";

/** One way in which a tensor does not fit a TensorInfo. */
export interface Problem {
  /** The input's name. */
  name: string;
  /** What is wrong. With `"encoding"`, the input is sparse or composite and the tensor is dense. */
  kind: "encoding" | "dtype" | "rank" | "size";
  /** The axis whose size is wrong. */
  axis?: number;
  /** What the TensorInfo asks for. */
  expected: string;
  /** What the tensor has. */
  found: string;
  /** All of this in one sentence. */
  message: string;
}

const KINDS: unknown[] = ["dense", "sparse", "composite"];

/** The parts of a TensorInfo that say which tensors fit. A `shape` of null allows any. */
function checkExpectation(info: unknown) {
  const given = checkObject(info, "a TensorInfo as { dtype, shape, encoding }");
  const { kind, name, valuesName } = checkObject(given.encoding, "an encoding");
  if (!KINDS.includes(kind)) unexpected("an encoding of kind dense, sparse or composite", kind);
  const shape = checkPartialShape(given.shape ?? null);
  const isOmitted = given.shapeOmitted === true && shape?.length === 0;
  return {
    kind: kind as string,
    name: name ?? valuesName ?? "",
    dtype: checkStatedDType(given.dtype),
    shape: isOmitted ? null : shape,
  };
}

/** Every way in which a tensor does not fit. `name` is by default the one in the graph. */
export function checkTensor(
  tensor: Pick<TensorLike, "dtype" | "shape">,
  info: TensorInfo,
  name?: string,
): Problem[] {
  const given = checkObject(tensor, "a tensor");
  const { number } = checkDType(given.dtype);
  const shape = checkShape(given.shape);
  const wanted = checkExpectation(info);
  const input = checkText(name ?? wanted.name, "name");
  return ops
    .call((wasm) => wasm.checkTensor(number, shape, wanted.kind, wanted.dtype, wanted.shape))
    .map((problem) => {
      const { kind, axis, expected, found } = problem;
      const where = axis === undefined ? "" : ` on axis ${axis}`;
      const parts = kind === "encoding" ? sparsePartsOf(info) : undefined;
      const advice = parts ? `; ${adviceForSparse(parts)}` : "";
      return {
        name: input,
        ...problem,
        message: `${quote(input)}: expected ${kind} ${expected}${where}, found ${found}${advice}`,
      };
    });
}

/** The indices, values and dense shape in which a sparse tensor is sent, by their names in the graph. */
export function sparsePartsOf(info: TensorInfo | undefined): [string, TensorInfo][] | undefined {
  if (info?.encoding?.kind !== "sparse") return undefined;
  const { indicesName = "", valuesName = "", denseShapeName = "" } = info.encoding;
  const rank = info.shapeOmitted ? null : (info.shape?.length ?? null);
  const part = (name: string, dtype: StatedDType, shape: PartialShape): [string, TensorInfo] => [
    name,
    { dtype, shape, encoding: { kind: "dense", name } },
  ];
  return [
    part(indicesName, "int64", [null, rank]),
    part(valuesName, info.dtype, [null]),
    part(denseShapeName, "int64", [rank]),
  ];
}

export function adviceForSparse(parts: [string, TensorInfo][]): string {
  const [indices, values, denseShape] = parts.map(([name, { dtype, shape }]) => {
    const sizes = shape?.map((size) => size ?? "?").join(", ");
    return `${quote(name)} (${dtype ?? "any dtype"} [${sizes}])`;
  });
  return `send its indices as ${indices}, its values as ${values} and its dense shape as ${denseShape}`;
}
