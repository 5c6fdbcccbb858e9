// Takes apart the variant types that TensorFlow itself writes.
import { TensorProtoError } from "../base/errors.js";
import { checkBytes, checkList, checkObject } from "../base/check.js";
import { ops } from "../wasm/ops-module.js";
import { HeapBudget, WORDS } from "../base/heap-budget.js";
import type { Tensor, Variant } from "../base/types.js";

/** A ragged tensor, whose rows differ in length. */
export interface UnpackedRagged {
  /** The kind of variant. */
  kind: "ragged";
  /** The outermost splits come first. Row `i` runs from `splits[i]` to `splits[i + 1]` in the next level. */
  rowSplits: number[][];
  /** The values of all the rows, one after another. */
  values: Tensor;
}

/** A variant that is not a TensorList. */
export type OtherVariant =
  | UnpackedRagged
  | { kind: "optional"; components: Tensor[] | null }
  | { kind: "tensor"; tensor: Tensor }
  | { kind: "empty" }
  | { kind: "unknown" };

/** An item of a list is `null` in a slot that was never set. */
export type VariantParts = OtherVariant | { kind: "list"; items: (Tensor | null)[] };

export const RAGGED = "RaggedTensorVariant";

function malformed(expected: string): never {
  throw new TensorProtoError("MALFORMED", `expected ${expected}, found a variant without`);
}

function unpackList(metadata: Uint8Array, tensors: Tensor[]): VariantParts {
  const unset = ops.call((wasm) => wasm.unsetSlots(metadata, tensors.length));
  const unsetSlots = new Set(unset);
  let next = 0;
  const items = Array.from({ length: tensors.length + unset.length }, (_, slot) =>
    unsetSlots.has(slot) ? null : (tensors[next++] as Tensor),
  );
  return { kind: "list", items };
}

/** `tensors` are those of a ragged tensor: its splits, and then its values. */
export function spendOnSplits(tensors: Tensor[], wordsEach: number, budget: HeapBudget): void {
  for (const { data } of tensors.slice(0, -1))
    budget.spend(wordsEach * (data?.length ?? 0), () => "a ragged tensor");
}

function unpackRagged(tensors: Tensor[]): UnpackedRagged {
  spendOnSplits(tensors, WORDS.bigint, new HeapBudget());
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

function unpackOptional(metadata: Uint8Array, tensors: Tensor[]): VariantParts {
  if (metadata.length !== 1) malformed("one byte of metadata in an optional");
  return { kind: "optional", components: metadata[0] ? tensors : null };
}

type Unpack = (metadata: Uint8Array, tensors: Tensor[]) => VariantParts;

const UNPACKERS = /* @__PURE__ */ new Map<unknown, Unpack>([
  ["tensorflow::TensorList", unpackList],
  [RAGGED, (_, tensors) => unpackRagged(tensors)],
  ["tensorflow::data::Optional", unpackOptional],
  [
    "tensorflow::Tensor",
    (_, [tensor]) => ({ kind: "tensor", tensor: tensor ?? malformed("a tensor") }),
  ],
]);

export const isKnown = ({ typeName }: Variant): boolean => UNPACKERS.has(typeName);

export function partsOf(variant: Variant): VariantParts {
  const parts = checkObject(variant, "a variant as { typeName, metadata, tensors }");
  const metadata = checkBytes(parts.metadata, "metadata");
  const tensors = checkList(
    parts.tensors,
    "tensors",
    (item) => checkObject(item, "a tensor") as Tensor,
  );
  const unpack = UNPACKERS.get(parts.typeName);
  if (unpack) return unpack(metadata, tensors);
  const isEmpty = parts.typeName === "" && metadata.length + tensors.length === 0;
  return { kind: isEmpty ? "empty" : "unknown" };
}
