// One call of a Keras layer, as the rule for its class sees it.
import type { Settings } from "../files/formats/keras/config.js";
import type { Mask, Masks } from "./masks.js";
import type { Report } from "./report.js";
import { SettingsReader } from "./settings.js";
import type { SourceLayer } from "./source.js";
import type { Output, Shape, Target, TargetLayer } from "./target.js";
import type { StoredValues, WantedWeight, WantedWeights } from "./weights.js";

export interface Value extends Output {
  shape: Shape;
  /** The mask that it has in Keras. */
  mask?: Mask;
}

export const isValue = (argument: unknown): argument is Value =>
  typeof argument === "object" && argument !== null && "call" in argument && "shape" in argument;

/** What all the calls of one model share. */
export interface Translation {
  isKeras3: boolean;
  target: Target;
  report: Report;
  masks: Masks;
  weights: WantedWeights;
  /** The layers with weights that have been made, so that a second call shares them. */
  shared: Map<string, TargetLayer>;
}

/** What lies around a call. */
export interface Surroundings {
  /** The sizes of the axes that TimeDistributed layers have taken off its tensors. */
  steps: Shape;
  isTrainable: boolean;
  /** The call has `training=False`, so it computes in training as it does in a prediction. */
  isInference: boolean;
}

/** Keras 3 trains a layer that was unfrozen inside a frozen one, and Keras 2 does not. */
export const mayTrainInside = ({ isTrainable }: Surroundings, { isKeras3 }: Translation): boolean =>
  isTrainable || isKeras3;

export interface Rule {
  /** Adds the layers that compute the same, and gives their outputs. */
  translate(call: Call): Value | Value[];
  /**
   * What becomes of a mask in Keras: it `stays` on a layer that takes each step alone, `changes` in a
   * way that TensorFlow.js does not follow, or is `handled` by the rule. By default it ends here.
   */
  mask?: "stays" | "changes" | "handled";
  /** The arguments that it takes besides its first. */
  kwargs?: string[];
}

export interface Addition {
  /** By default, the call's first input. */
  from?: Value[];
  /** By default, that of the first of `from`. */
  shape?: Shape;
  /** A layer that only helps is named after the Keras layer and this. */
  part?: string;
  weights?: WantedWeight[];
}

/** These layers take several inputs, so no TimeDistributed can hold them. They need none. */
const MERGES = ["Add", "Multiply", "Average", "Maximum", "Minimum", "Concatenate"];

export class Call {
  readonly settings: SettingsReader;
  /** The classes of the layers that have been added for it. */
  readonly added: string[] = [];

  /** A tensor in `args` and `kwargs` is a Value. `inputs` has those of the first argument. */
  constructor(
    readonly translation: Translation,
    readonly layer: SourceLayer,
    readonly around: Surroundings,
    readonly inputs: Value[],
    readonly args: unknown[],
    readonly kwargs: Settings,
  ) {
    this.settings = this.readerOf(layer.settings);
  }

  get input(): Value {
    return this.inputs[0] as Value;
  }

  /** The shape of the first input. It is empty if it is unknown. */
  get shape(): Shape {
    return this.input.shape;
  }

  readerOf(settings: Settings): SettingsReader {
    return new SettingsReader(settings, (reason) => this.refuse(reason));
  }

  refuse(reason: string): void {
    this.translation.report.refuse(this.layer, reason);
  }

  /** For a condition on shapes, which cannot be checked after a layer that was refused. */
  require(isMet: boolean, reason: string): void {
    if (!isMet && this.inputs.every(({ shape }) => shape.length > 0)) this.refuse(reason);
  }

  /** For what changes no prediction, but would make TensorFlow.js train otherwise than Keras. */
  refuseFit(reason: string): void {
    this.translation.report.refuseFit(this.layer, reason);
  }

  warn(loss: string): void {
    this.translation.report.warn(this.layer, loss);
  }

  /** For weights that become constants. `use` is called later, but before the topology is written. */
  readWeights(weights: WantedWeight[], use: (stored: StoredValues) => void): void {
    this.translation.weights.want({ layer: this.layer, weights, use });
  }

  /** The rate of a dropout, which is zero where Keras never drops anything. */
  rateOf(key: string, settings = this.settings): number {
    const rate = settings.number(key, 0);
    return this.around.isInference ? 0 : rate;
  }

  /** A TimeDistributed and the one layer in it go by the former's name. */
  #names(part: string | undefined): string[] {
    const path = [...this.layer.outer, this.layer];
    while (path.at(-2)?.className === "TimeDistributed") path.pop();
    const names = path.map(({ name }) => name);
    const suffix = part === undefined ? "" : `/${part}`;
    return [(names.at(-1) as string) + suffix, names.join("/") + suffix];
  }

  #makeLayer(className: string, config: Settings, { part, weights = [] }: Addition): TargetLayer {
    const { steps, isTrainable } = this.around;
    const own = { ...(weights.length > 0 ? { trainable: isTrainable } : {}), ...config };
    let layer = { class_name: className, config: own as Settings };
    for (let left = MERGES.includes(className) ? 0 : steps.length; left > 0; left--) {
      const inner = { ...layer, config: { name: "step", ...layer.config } };
      layer = { class_name: "TimeDistributed", config: { layer: inner } };
    }
    const made = this.translation.target.addLayer(
      layer.class_name,
      this.#names(part),
      layer.config,
    );
    this.translation.weights.want({ layer: this.layer, weights, scope: made.name });
    return made;
  }

  /** Adds a call of a layer of TensorFlow.js, and gives its first output. */
  add(className: string, config: Settings, addition: Addition = {}): Value {
    const { shared, target, weights } = this.translation;
    const { from = [this.input], shape = from[0]?.shape ?? [], part } = addition;
    // TensorFlow.js builds a layer for one rank, and a TimeDistributed for one shape.
    const { steps } = this.around;
    const builtFor = steps.length > 0 ? [steps, from[0]?.shape] : from[0]?.shape.length;
    const key = JSON.stringify([weights.identityOf(this.layer), part, className, config, builtFor]);
    const layer = shared.get(key) ?? this.#makeLayer(className, config, addition);
    if (addition.weights?.length) shared.set(key, layer);
    this.added.push(layer.className);
    const isKnown = from.every((value) => value.shape.length > 0);
    return { call: target.addCall(layer, from), index: 0, shape: isKnown ? shape : [] };
  }
}
