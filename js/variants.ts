// The variant types that TensorFlow itself writes.
import { TensorProtoError } from "./runtime/errors.js";
import { checkBytes, checkList, checkObject } from "./runtime/check.js";
import { basics } from "./runtime/basics-module.js";
import type { PartialShape, StatedDType, Tensor, Variant } from "./runtime/types.js";

export interface UnpackedList {
  kind: "list";
  elementDtype: StatedDType;
  elementShape: PartialShape;
  /** `null` for no limit. */
  maxLength: number | null;
  /** `null` in a slot that was never set. */
  items: (Tensor | null)[];
}

/** What the metadata of a TensorList says. */
export type ListMetadata = Omit<UnpackedList, "kind" | "items"> & { unset: number[] };

export interface UnpackedRagged {
  kind: "ragged";
  /** Outermost first. Row `i` runs from `splits[i]` to `splits[i + 1]` in the next level. */
  rowSplits: number[][];
  values: Tensor;
}

export type UnpackedVariant =
  | UnpackedList
  | UnpackedRagged
  | { kind: "optional"; components: Tensor[] | null }
  | { kind: "tensor"; tensor: Tensor }
  | { kind: "empty" }
  | { kind: "unknown" };

function malformed(expected: string): never {
  throw new TensorProtoError("MALFORMED", `expected ${expected}, found a variant without`);
}

function unpackList(metadata: Uint8Array, tensors: Tensor[]): UnpackedList {
  const { unset, ...list } = basics.call((wasm, host) =>
    wasm.listMetadata(host.hold(metadata), metadata.length, tensors.length),
  );
  let skipped = 0;
  const items = Array.from({ length: tensors.length + unset.length }, (_, slot) => {
    if (unset[skipped] !== slot) return tensors[slot - skipped] as Tensor;
    skipped++;
    return null;
  });
  return { kind: "list", ...list, items };
}

function unpackRagged(tensors: Tensor[]): UnpackedRagged {
  const values = tensors.at(-1) ?? malformed("a ragged tensor's values");
  const rowSplits = tensors.slice(0, -1).map(({ dtype, shape, data }, level) => {
    if ((dtype !== "int32" && dtype !== "int64") || shape.length !== 1)
      malformed("row splits as integer vectors");
    const inner = tensors[level + 1] as Tensor;
    const rows = (inner.shape[0] ?? NaN) - (inner === values ? 0 : 1);
    const splits = Array.from(data as ArrayLike<number | bigint>, Number);
    if (
      splits[0] !== 0 ||
      splits.at(-1) !== rows ||
      splits.some((split, i) => split < (splits[i - 1] ?? 0))
    ) {
      malformed(`row splits that rise from 0 to ${rows}`);
    }
    return splits;
  });
  return { kind: "ragged", rowSplits, values };
}

/** Reads one element of a variant tensor: a TensorList, ragged tensor, optional or plain tensor. */
export function unpackVariant(variant: Variant): UnpackedVariant {
  const { typeName, ...parts } = checkObject(
    variant,
    "a variant as { typeName, metadata, tensors }",
  );
  const metadata = checkBytes(parts.metadata, "metadata");
  const tensors = checkList(
    parts.tensors,
    "tensors",
    (item) => checkObject(item, "a tensor") as Tensor,
  );
  switch (typeName) {
    case "tensorflow::TensorList":
      return unpackList(metadata, tensors);
    case "RaggedTensorVariant":
      return unpackRagged(tensors);
    case "tensorflow::data::Optional":
      if (metadata.length !== 1) malformed("one byte of metadata in an optional");
      return { kind: "optional", components: metadata[0] ? tensors : null };
    case "tensorflow::Tensor":
      return { kind: "tensor", tensor: tensors[0] ?? malformed("a tensor") };
    default:
      return {
        kind: typeName === "" && metadata.length + tensors.length === 0 ? "empty" : "unknown",
      };
  }
}
