// The TensorFlow.js model that is being made: one flat graph, whatever the nesting in Keras.
import type { Settings } from "../files/formats/keras/config.js";

/** A size is null where it is not fixed. The shape is empty after a layer that was refused. */
export type Shape = (number | null)[];

export interface TargetLayer {
  className: string;
  name: string;
  config: Settings;
  /** Its place in the list of layers. */
  position: number;
  calls: TargetCall[];
}

export interface TargetCall {
  layer: TargetLayer;
  inputs: Output[];
  /** In which pass over the list of layers TensorFlow.js finds all of its inputs made. */
  pass: number;
}

export interface Output {
  call: TargetCall;
  index: number;
}

/** The inputs and outputs of the whole model. */
export interface Ends {
  inputs: Output[];
  outputs: Output[];
}

/** TensorFlow.js refuses other names, and looks names up in plain objects. */
function validName(name: string): string {
  const valid = name.replace(/[^-\w./]/g, "_");
  return /^[a-z\d]/i.test(valid) && !(valid in {}) ? valid : `layer_${valid}`;
}

/** TensorFlow.js numbers a layer's calls in the order in which it gets to make them. */
const inLoadingOrder = ({ calls }: TargetLayer): TargetCall[] =>
  calls.toSorted((a, b) => a.pass - b.pass);

export class Target {
  layers: TargetLayer[] = [];
  readonly #names = new Set<string>();
  #callCount = 0;

  get callCount(): number {
    return this.#callCount;
  }

  /** The layer gets the first of `names` that is free, or else the last with a number. */
  addLayer(className: string, names: string[], config: Settings): TargetLayer {
    const valid = names.map(validName);
    let name = valid.find((each) => !this.#names.has(each)) ?? valid.at(-1) ?? className;
    while (this.#names.has(name)) name = `${name}_${this.layers.length}`;
    this.#names.add(name);
    const layer = { className, name, config, position: this.layers.length, calls: [] };
    this.layers.push(layer);
    return layer;
  }

  addCall(layer: TargetLayer, inputs: Output[]): TargetCall {
    const passOf = ({ call }: Output): number =>
      call.pass + (call.layer.position > layer.position ? 1 : 0);
    const pass = inputs.reduce((latest, input) => Math.max(latest, passOf(input)), 0);
    const call = { layer, inputs: this.distinct(inputs), pass };
    // A copy comes later in the list than the layer that takes it.
    if (call.inputs.some((input, at) => input !== inputs[at])) call.pass++;
    layer.calls.push(call);
    this.#callCount++;
    return call;
  }

  /** Puts a layer between an input of the model and all the layers that take that input. */
  insertAfter({ call: input }: Output, className: string, part: string, config: Settings): void {
    const takers = this.layers.flatMap(({ calls }) => calls);
    const layer = this.addLayer(className, [`${input.layer.name}/${part}`], config);
    const call = this.addCall(layer, [{ call: input, index: 0 }]);
    for (const taker of takers)
      taker.inputs = taker.inputs.map((each) => (each.call === input ? { call, index: 0 } : each));
    this.layers.splice(input.layer.position + 1, 0, this.layers.pop() as TargetLayer);
    this.#renumber();
  }

  /**
   * Removes and gives the calls that no output needs, such as those for a nested model's other outputs.
   * TensorFlow.js would leave their layers out, and then fail to load those layers' weights.
   */
  dropUnneeded({ inputs, outputs }: Ends): TargetCall[] {
    const needed = new Set([...inputs, ...outputs].map(({ call }) => call));
    for (const each of needed) for (const { call } of each.inputs) needed.add(call);
    const dropped = this.layers.flatMap(({ calls }) => calls.filter((call) => !needed.has(call)));
    for (const layer of this.layers) layer.calls = layer.calls.filter((call) => needed.has(call));
    this.layers = this.layers.filter(({ calls }) => calls.length > 0);
    this.#renumber();
    return dropped;
  }

  #renumber(): void {
    for (const [position, layer] of this.layers.entries()) layer.position = position;
  }

  /** TensorFlow.js frees a tensor too early if a layer takes it twice, so the second is a copy. */
  distinct(outputs: Output[]): Output[] {
    const seen = new Map<TargetCall, number[]>();
    return outputs.map((output) => {
      const indexes = seen.get(output.call) ?? [];
      seen.set(output.call, [...indexes, output.index]);
      if (!indexes.includes(output.index)) return output;
      const copy = this.addLayer("Activation", [`${output.call.layer.name}/copy`], {
        activation: "linear",
      });
      return { call: this.addCall(copy, [output]), index: 0 };
    });
  }

  #isChain(outputs: Output[]): boolean {
    const follows = ({ calls, position }: TargetLayer): boolean =>
      calls.length === 1 &&
      calls[0]?.inputs.length === Math.min(position, 1) &&
      calls[0].inputs.every(({ call }) => call.layer.position === position - 1);
    const [output, another] = outputs;
    return this.layers.every(follows) && !another && output?.call.layer === this.layers.at(-1);
  }

  /** The model as Keras 2 would describe it, which is what TensorFlow.js reads. */
  topology(name: string, { inputs, outputs: given }: Ends, wasSequential: boolean): Settings {
    const outputs = this.distinct(given);
    const describe = (layer: TargetLayer): Settings => ({
      class_name: layer.className,
      config: { name: layer.name, ...layer.config },
    });
    if (wasSequential && this.#isChain(outputs)) {
      const config = { name: validName(name), layers: this.layers.map(describe) };
      return { class_name: "Sequential", config };
    }
    const numbers = new Map(
      this.layers.flatMap((layer) => inLoadingOrder(layer).map((call, at) => [call, at] as const)),
    );
    const refer = ({ call, index }: Output): unknown[] => [
      call.layer.name,
      numbers.get(call),
      index,
    ];
    const layers = this.layers.map((layer) => ({
      ...describe(layer),
      name: layer.name,
      inbound_nodes: inLoadingOrder(layer)
        .filter((call) => call.inputs.length > 0)
        .map((call) => call.inputs.map((input) => [...refer(input), {}])),
    }));
    const ends = { input_layers: inputs.map(refer), output_layers: outputs.map(refer) };
    return { class_name: "Model", config: { name: validName(name), layers, ...ends } };
  }
}
