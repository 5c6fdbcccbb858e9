// Variants and resource handles as a tree, unfolded on demand.
import { format, tensor as tensorOf, unpackVariant } from "tensorproto";
import type { ResourceHandle, Tensor, Variant } from "tensorproto";
import { indexAt, type Range, sequence } from "../display/geometry.js";
import { faultOf, hexBytes, plural, shapeText, typeText, visible } from "../display/words.js";

export interface TreeItem {
  label: string;
  detail: string;
  /** The values of a plain tensor. */
  preview?: string;
  children: number;
}

interface Node extends Omit<TreeItem, "preview"> {
  child?: (position: number) => Node;
  tensor?: Tensor;
}

const METADATA_BYTES = 64;

const leaf = (label: string, detail: string): Node => ({ label, detail, children: 0 });

const branch = (label: string, detail: string, nodes: Node[]): Node => ({
  label,
  detail,
  children: nodes.length,
  child: (position) => nodes[position]!,
});

const list = (label: string, detail: string, items: (Tensor | null)[]): Node => ({
  label,
  detail,
  children: items.length,
  child: (i) => (items[i] ? tensorNode(`[${i}]`, items[i]) : leaf(`[${i}]`, "not set")),
});

function storedVariant(label: string, variant: Variant, remark: string): Node {
  const { typeName, metadata, tensors } = variant;
  const head = hexBytes(metadata.subarray(0, METADATA_BYTES));
  return branch(label, `${typeName} (${remark})`, [
    leaf("metadata", `${plural(metadata.length, "byte")} ${head}`),
    list("tensors", plural(tensors.length, "tensor"), tensors),
  ]);
}

function variantNode(label: string, variant: Variant): Node {
  let value;
  try {
    value = unpackVariant(variant);
  } catch (error) {
    return storedVariant(label, variant, faultOf(error).message);
  }
  switch (value.kind) {
    case "list": {
      const type = typeText({ dtype: value.elementDtype, shape: value.elementShape });
      return list(
        label,
        `TensorList of ${plural(value.items.length, "item")}, ${type}`,
        value.items,
      );
    }
    case "ragged":
      return branch(label, "Ragged tensor", [
        ...value.rowSplits.map((splits, level) =>
          tensorNode(`row splits ${level}`, tensorOf(splits, { dtype: "int64" })),
        ),
        tensorNode("values", value.values),
      ]);
    case "optional":
      return list(label, value.components ? "Optional" : "Optional, empty", value.components ?? []);
    case "tensor":
      return branch(label, "Tensor", [tensorNode("value", value.tensor)]);
    case "empty":
      return leaf(label, "empty");
    case "unknown":
      return storedVariant(label, variant, "unknown type, shown as stored");
  }
}

const handleNode = (label: string, handle: ResourceHandle): Node =>
  branch(label, `Resource ${handle.name}`, [
    leaf("device", handle.device),
    leaf("container", handle.container),
    leaf("type name", handle.maybeTypeName),
    leaf("hash code", String(handle.hashCode)),
    leaf("holds", handle.dtypesAndShapes.map(typeText).join(", ")),
  ]);

function tensorNode(label: string, tensor: Tensor): Node {
  const detail = typeText(tensor);
  if (tensor.dtype !== "variant" && tensor.dtype !== "resource") {
    return { ...leaf(label, detail), tensor };
  }
  const child = (position: number): Node => {
    const index = tensor.shape.length > 0 ? shapeText(indexAt(position, tensor.shape)) : "value";
    return tensor.dtype === "variant"
      ? variantNode(index, tensor.data[position]!)
      : handleNode(index, tensor.data[position]!);
  };
  return { label, detail, children: tensor.data.length, child };
}

/** The nodes that a path goes through, from the root on. */
function follow(root: Tensor, path: number[]): Node[] {
  const nodes = [tensorNode("", root)];
  for (const position of path) nodes.push(nodes.at(-1)!.child!(position));
  return nodes;
}

export function treeItems(root: Tensor, path: number[], page: Range): TreeItem[] {
  const parent = follow(root, path).at(-1)!;
  return sequence(page.start, Math.min(page.end, parent.children)).map((position) => {
    const { label, detail, children, tensor } = parent.child!(position);
    const preview = tensor && format(tensor, { threshold: 60 }).replace(/.*\n/, "");
    return { label, detail: visible(detail), children, preview };
  });
}

export function nestedTensor(root: Tensor, path: number[]): { tensor: Tensor; trail: string } {
  const nodes = follow(root, path);
  return { tensor: nodes.at(-1)!.tensor!, trail: nodes.map(({ label }) => label).join(" › ") };
}
