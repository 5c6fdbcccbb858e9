// Which views a tensor has, and which of them is on show.
import { signal } from "@preact/signals";
import type { Contents } from "../display/types.js";

export type ViewName =
  | "Steps"
  | "Histogram"
  | "Image"
  | "Pictures"
  | "Tree"
  | "Heatmap"
  | "Line"
  | "Values"
  | "Bytes"
  | "Compare";

/** Up to this many elements are best read as numbers. */
const FEW_ELEMENTS = 32;

export const view = signal<ViewName>("Values");

/** The user's last choice. It holds for tensors that would have opened in the same view. */
let choice: { view: ViewName; instead: ViewName; opening: number } | null = null;

/** The one that suits the tensor best comes first. */
export function viewsFor(contents: Contents): ViewName[] {
  const { dtype, shape, count, stats, warnings, series, buckets, hasPictures, isComplex } =
    contents;
  const isDrawable = stats !== null && count > 1;
  const isMany = isDrawable && count > FEW_ELEMENTS;
  const isVector = shape.filter((size) => size > 1).length < 2;
  const isImage = isDrawable && !isVector && !isComplex && !buckets;
  const isTree = count > 0 && (dtype === "variant" || dtype === "resource");
  const table: [ViewName, offered: boolean, suits: boolean][] = [
    ["Steps", series !== null, true],
    ["Histogram", buckets !== null, true],
    ["Image", isImage, isMany && contents.layouts[0]?.likely === true],
    ["Pictures", hasPictures, true],
    ["Tree", isTree, true],
    ["Heatmap", isDrawable && shape.length > 1 && !buckets, isMany && !isVector],
    ["Line", isDrawable && !buckets, isMany],
    ["Values", true, warnings.length === 0],
    ["Bytes", true, true],
    ["Compare", true, false],
  ];
  const [first] = table.find(([, isOffered, suits]) => isOffered && suits)!;
  const others = table.filter(([name, isOffered]) => isOffered && name !== first);
  return [first, ...others.map(([name]) => name)];
}

/** `reference` is the one that the user has kept. Only tensors of its shape open against it. */
export function resetView(contents: Contents, opening: number, reference?: Contents | null): void {
  const offered = viewsFor(contents);
  const holds =
    choice?.view === "Compare"
      ? String(reference?.shape) === String(contents.shape)
      : choice?.opening === opening && choice.instead === offered[0];
  view.value = holds && offered.includes(choice!.view) ? choice!.view : offered[0]!;
}

/** A name that the tensor has no view of chooses its first. */
export function chooseView(name: string | null, contents: Contents, opening: number): void {
  const offered = viewsFor(contents);
  view.value = offered.find((other) => other === name) ?? offered[0]!;
  choice = { view: view.peek(), instead: offered[0]!, opening };
}
