// What a recurrent layer does at each step, whether its config has a cell or is one.
import type { Settings } from "../../files/formats/keras/config.js";
import { keysOf } from "../../files/formats/keras/layers.js";
import { type Call, mayTrainInside } from "../call.js";
import type { SettingsReader } from "../settings.js";
import type { Shape } from "../target.js";
import type { WantedWeight } from "../weights.js";
import { innerActivation } from "./activations.js";
import { biasOf } from "./basic.js";
import {
  checkCommon,
  finishSettings,
  hasRegularizer,
  innerOf,
  nameIn,
  trainingOf,
} from "./usual-settings.js";
import { configOf, layoutOf, sizesAfter, windowOf } from "./spatial.js";

export interface Cell {
  /** The layer of TensorFlow.js that runs such a cell. */
  className: string;
  config: Settings;
  weights: WantedWeight[];
  /** The shape of the output of one step, and of each state. */
  shape: Shape;
  stateCount: number;
  /** Of a cell in a stack. */
  name?: string;
}

/** How many blocks of units the kernels have. */
export const GATES: Record<string, number> = { SimpleRNN: 1, GRU: 3, LSTM: 4, ConvLSTM2D: 4 };

/** What a plain and a convolutional cell differ in. `step` is the shape of one step's input. */
function kernelOf(call: Call, className: string, settings: SettingsReader, step: Shape) {
  if (className !== "ConvLSTM2D") {
    const units = settings.count("units");
    call.require(step.length === 2, "TensorFlow.js takes only inputs of rank 3 for it");
    return {
      config: { units },
      size: [],
      units,
      features: step[1] ?? null,
      shape: [step[0] ?? null, units],
    };
  }
  const layout = layoutOf(call, 2, false, step, settings);
  const [window, units] = [windowOf(settings, 2), settings.count("filters")];
  const shape = layout.shapeOf(sizesAfter(layout.sizes, window), units);
  const config = { filters: units, ...configOf(window, layout) };
  return { config, size: window.size, units, features: layout.channels, shape };
}

function cellOf(
  call: Call,
  className: string,
  settings: SettingsReader,
  step: Shape,
  within: string,
): Cell {
  const { config: own, size, units, features, shape } = kernelOf(call, className, settings, step);
  settings.ignore("implementation", "unit_forget_bias");
  if (className === "GRU")
    settings.only("reset_after", false, "train it with reset_after=False, or use an LSTM");
  const hasBias = settings.flag("use_bias", true);
  // A cell or a direction can be frozen apart from the layer that has it.
  const isFrozen = settings.raw("trainable") === false;
  const config: Settings = {
    trainable: !isFrozen && mayTrainInside(call.around, call.translation),
    ...own,
    use_bias: hasBias,
    activation: innerActivation(call, settings, "activation"),
    dropout: call.rateOf("dropout", settings),
    recurrent_dropout: call.rateOf("recurrent_dropout", settings),
  };
  if (hasRegularizer(trainingOf(call, ["kernel", "recurrent", "bias"], settings)))
    call.refuseFit("TensorFlow.js ignores the regularizers of a recurrent layer");
  if (className !== "SimpleRNN")
    config.recurrent_activation = innerActivation(call, settings, "recurrent_activation");
  const width = units * (GATES[className] as number);
  const weights = [
    { name: "kernel", shape: [...size, features, width] },
    { name: "recurrent_kernel", shape: [...size, units, width] },
    ...biasOf(hasBias, width),
  ].map((weight) => ({ ...weight, within, isState: isFrozen }));
  return { className, config, weights, shape, stateCount: className.includes("LSTM") ? 2 : 1 };
}

/**
 * The cells of a recurrent layer, of which only an RNN may have several. There are none after a
 * refusal. `within` is the path to the layer from the one that is called.
 */
export function cellsOf(
  call: Call,
  className: string,
  settings: SettingsReader,
  within: string,
): Cell[] {
  let step = call.shape.filter((_, axis) => axis !== 1);
  if (className !== "RNN") return [cellOf(call, className, settings, step, `${within}cell/`)];
  const given = settings.raw("cell");
  const stack =
    innerOf(given)?.className === "StackedRNNCells" ? innerOf(given)?.settings.cells : undefined;
  const described: unknown[] = Array.isArray(stack) ? stack : [given];
  const keys = keysOf(described);
  const cells: Cell[] = [];
  for (const [at, each] of described.entries()) {
    const inner = innerOf(each);
    const kind = /^(SimpleRNN|GRU|LSTM)Cell$/.exec(inner?.className ?? "")?.[1];
    if (!inner || kind === undefined) {
      call.refuse("TensorFlow.js has only the cells of SimpleRNN, GRU and LSTM");
      return [];
    }
    const reader = call.readerOf(inner.settings);
    checkCommon(call, reader);
    const path = Array.isArray(stack) ? `cell/cells/${keys[at]}/` : "cell/";
    const cell = cellOf(call, kind, reader, step, within + path);
    finishSettings(reader);
    cells.push(described.length > 1 ? { ...cell, name: nameIn(inner.settings) } : cell);
    step = cell.shape;
  }
  return cells;
}
