import { checkBytes } from "../base/check.js";
import type { PartialShape, StatedDType, Tensor, Variant } from "../base/types.js";
import { infoModule } from "../wasm/info-module.js";
import { type OtherVariant, partsOf } from "./variant-parts.js";

/** A TensorList, as a `tf.TensorArray` or a loop leaves one. */
export interface UnpackedList {
  /** The kind of variant. */
  kind: "list";
  /** The dtype of every item. */
  elementDtype: StatedDType;
  /** What is known of every item's shape. */
  elementShape: PartialShape;
  /** The most items that it may hold, or `null` for no limit. */
  maxLength: number | null;
  /** The items, with `null` in a slot that was never set. */
  items: (Tensor | null)[];
}

export type ListMetadata = Omit<UnpackedList, "kind" | "items">;

/** What an element of a variant tensor holds. Testing `kind` narrows it. */
export type UnpackedVariant = UnpackedList | OtherVariant;

/** Reads one element of a variant tensor: a TensorList, ragged tensor, optional or plain tensor. */
export function unpackVariant(variant: Variant): UnpackedVariant {
  const parts = partsOf(variant);
  if (parts.kind !== "list") return parts;
  const [metadata, count] = [checkBytes(variant.metadata), variant.tensors.length];
  const stated = infoModule.call((wasm) => wasm.listMetadata(metadata, count));
  return { kind: "list", ...stated, items: parts.items };
}
