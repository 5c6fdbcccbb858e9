// Which weights of a layer are quantized, and which other weight has their scales.
import type { Scaling } from "../../listing/scaled.js";
import type { Settings } from "./config.js";
import type { StoredVariable } from "./names.js";
import { quantizationOf } from "./weight-names.js";

/** The scales of an EinsumDense lie as its output does. `abc,cde->abde` gives the kernel's axes 1 and 2. */
function axesByEquation(equation: unknown): number[] | undefined {
  const [, kernel, output] = /,(\w+)->(?:\.\.\.)?(\w+)/.exec(String(equation)) ?? [];
  return output
    ?.split("")
    .map((letter) => kernel?.indexOf(letter) ?? -1)
    .filter((axis) => axis >= 0);
}

function axesOf(
  kind: string | undefined,
  settings: Settings | undefined,
  [weight, scales]: StoredVariable[],
): number[] | undefined {
  if (kind === "dense") return [1];
  if (kind === "embedding") return [0];
  if (kind !== "einsum_dense" || !weight || !scales) return undefined;
  if (settings?.equation !== undefined) return axesByEquation(settings.equation);
  // The projections of an attention layer sum over their kernels' first axes.
  const kept = weight.shape.flatMap((size, axis) => (size === 1 ? [] : axis));
  return settings && kept.slice(kept.length - scales.shape.filter((size) => size !== 1).length);
}

/** `variables` are those of one layer, in their order. The scalings go by the weights' paths. */
export function scalingsIn(
  variables: StoredVariable[],
  kind: string | undefined,
  settings: Settings | undefined,
): [string, Scaling][] {
  const mode = quantizationOf(settings ?? {});
  const quantized = variables.filter(
    ({ dtype, shape }) => /^u?int8$/.test(dtype ?? "") && shape.length > 1,
  );
  const floats = variables.filter(({ dtype }) => dtype?.includes("float"));
  // A ReversibleEmbedding may have two such weights. The scales come last, in the same order.
  return quantized.flatMap((weight, at): [string, Scaling][] => {
    const scales = floats.at(at - quantized.length) ?? floats.at(-1);
    return scales
      ? [
          [
            weight.path,
            { scales: scales.path, mode, axes: axesOf(kind, settings, [weight, scales]) },
          ],
        ]
      : [];
  });
}
