// Keras and TensorFlow.js both pass a mask of padded steps along with a sequence, but through other
// layers and with other results. This follows each mask, to refuse the models in which that shows.
import type { Report } from "./report.js";
import type { SourceLayer } from "./source.js";
import type { Output, TargetLayer } from "./target.js";

export interface Mask {
  /** The layer that made it, and the tensor that it was made from. */
  source: TargetLayer;
  from: Output;
  /** TensorFlow.js has the same mask here. */
  isSame: boolean;
  /** The layer after which the values at the padded steps are not Keras's. */
  paddingDiffersAfter?: SourceLayer;
}

export const WITHOUT_MASK = "build the model without mask_zero and Masking";

/** The layers of TensorFlow.js that pass on their input's mask as it is. */
export const PASS_MASKS = new Set([
  ...["Activation", "ReLU", "PReLU", "Dense", "BatchNormalization", "LayerNormalization"],
  ...["Dropout", "SpatialDropout1D", "GaussianNoise", "GaussianDropout", "AlphaDropout"],
  "TimeDistributed",
]);

export class Masks {
  readonly #sources = new Map<TargetLayer, (() => void) | undefined>();
  readonly #used = new Set<TargetLayer>();
  readonly #unmasked = new Set<SourceLayer>();

  constructor(readonly report: Report) {}

  /** `turnOff` keeps the layer from making a mask, if that can be done without another change. */
  make({ call }: Output, from: Output, turnOff?: () => void): Mask {
    this.#sources.set(call.layer, turnOff);
    return { source: call.layer, from, isSame: true };
  }

  /** For a layer that heeds a mask in TensorFlow.js, with the one that it has in Keras. */
  use(layer: SourceLayer, mask: Mask | undefined): void {
    if (!mask) this.#unmasked.add(layer);
    else if (mask.isSame) this.#used.add(mask.source);
    else this.report.refuse(layer, `TensorFlow.js would give it another mask; ${WITHOUT_MASK}`);
  }

  /** For a tensor whose padded steps count from here on. */
  checkPadding(mask: Mask | undefined): void {
    if (!mask?.paddingDiffersAfter) return;
    const reason = `TensorFlow.js repeats its output at masked steps, where Keras gives zeros; ${WITHOUT_MASK}`;
    this.report.refuse(mask.paddingDiffersAfter, reason);
  }

  /** TensorFlow.js gives the last mask that it has seen to every later layer that has none. */
  finish(): void {
    let isAnyLeft = false;
    for (const [layer, turnOff] of this.#sources) {
      if (turnOff && !this.#used.has(layer)) turnOff();
      else isAnyLeft = true;
    }
    for (const layer of isAnyLeft ? this.#unmasked : [])
      this.report.refuse(
        layer,
        `TensorFlow.js would give it another layer's mask; ${WITHOUT_MASK}`,
      );
  }
}
