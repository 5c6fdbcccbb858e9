// Recurrent layers, alone and in both directions.
import { malformed } from "../../files/listing/manifest.js";
import { type Call, isValue, type Rule, type Value } from "../call.js";
import { type Mask, WITHOUT_MASK } from "../masks.js";
import type { SettingsReader } from "../settings.js";
import type { Shape } from "../target.js";
import { type Cell, cellsOf, GATES } from "./cells.js";
import { checkCommon, finishSettings, innerOf, nameIn } from "./usual-settings.js";

const CLASSES = ["RNN", ...Object.keys(GATES)];

/** The settings of a recurrent layer that are not its cell's. */
interface Loop {
  return_sequences: boolean;
  return_state: boolean;
  go_backwards: boolean;
  stateful: boolean;
}

function loopOf(call: Call, settings: SettingsReader): Loop {
  settings.ignore("unroll", "use_cudnn", "zero_output_for_mask");
  settings.only("time_major", false);
  const loop = {
    return_sequences: settings.flag("return_sequences"),
    return_state: settings.flag("return_state"),
    go_backwards: settings.flag("go_backwards"),
    stateful: settings.flag("stateful"),
  };
  // TensorFlow.js runs a layer once for each of its outputs that is used.
  if (loop.stateful && loop.return_state) settings.refuseKey("return_state", "not with stateful");
  if (loop.stateful)
    call.warn("its state starts at zero, wherever it was when the model was saved");
  const isWrapped = call.around.steps.length > 0;
  if (isWrapped && (loop.stateful || loop.return_state || initialStateOf(call).length > 0))
    call.refuse("TensorFlow.js has no states for it inside a TimeDistributed");
  return loop;
}

/** Keras 2 has the initial state among the inputs. */
function initialStateOf({ inputs, kwargs, args }: Call): Value[] {
  const stated = [kwargs.initial_state ?? args[1] ?? []].flat(2);
  if (!stated.every(isValue)) malformed("the outputs of layers as an initial state", stated);
  return [...inputs.slice(1), ...stated];
}

/** The mask of the output. `givesZeros` is whether Keras has zeros there at the masked steps. */
function maskAfter(call: Call, cell: Cell, loop: Loop, givesZeros: boolean): Mask | undefined {
  const { mask } = call.input;
  call.translation.masks.use(call.layer, mask);
  if (!mask) return undefined;
  const isPlain =
    cell.className !== "ConvLSTM2D" && !loop.stateful && initialStateOf(call).length === 0;
  if (!isPlain || (givesZeros && !loop.return_sequences))
    call.refuse(`TensorFlow.js masks it in another way; ${WITHOUT_MASK}`);
  const paddingDiffersAfter = givesZeros ? call.layer : undefined;
  return loop.return_sequences ? { ...mask, paddingDiffersAfter } : undefined;
}

function outputShapeOf({ shape }: Cell, input: Shape, { return_sequences }: Loop): Shape {
  return return_sequences ? [shape[0] ?? null, input[1] ?? null, ...shape.slice(1)] : shape;
}

/** The outputs of the call that gave `first`. */
const outputsOf = (first: Value, shapes: Shape[]): Value[] =>
  shapes.map((shape, index) => ({ ...first, index, shape: first.shape.length > 0 ? shape : [] }));

const statesOf = ({ stateCount, shape }: Cell, { return_state }: Loop): Shape[] =>
  Array<Shape>(return_state ? stateCount : 0).fill(shape);

/** A stack of cells becomes a layer for each. */
function recurrent(call: Call): Value[] {
  const { settings, layer } = call;
  const loop = loopOf(call, settings);
  const cells = cellsOf(call, layer.className, settings, "");
  const initial = initialStateOf(call);
  if (cells.length > 1 && (loop.return_state || loop.go_backwards || initial.length > 0))
    call.refuse(
      "TensorFlow.js runs a stack of cells only forwards, and without giving or taking states",
    );
  let outputs = [cells.length > 0 ? call.input : { ...call.input, shape: [] }];
  for (const cell of cells) {
    const own = cell === cells.at(-1) ? loop : { ...loop, return_sequences: true };
    const shape = outputShapeOf(cell, call.shape, own);
    const addition = {
      from: [...outputs.slice(0, 1), ...initial],
      shape,
      weights: cell.weights,
      part: cell.name,
    };
    const first = call.add(cell.className, { ...cell.config, ...own }, addition);
    outputs = outputsOf(first, [shape, ...statesOf(cell, own)]);
  }
  const mask = cells[0] && maskAfter(call, cells[0], loop, settings.flag("zero_output_for_mask"));
  return outputs.map((output, at) => ({ ...output, mask: at === 0 ? mask : undefined }));
}

/** One of the two layers in a Bidirectional. */
function directionOf(call: Call, described: unknown, direction: string) {
  const inner = innerOf(described);
  if (!inner || !CLASSES.includes(inner.className)) return undefined;
  const settings = call.readerOf(inner.settings);
  checkCommon(call, settings);
  const loop = loopOf(call, settings);
  const [cell, another] = cellsOf(call, inner.className, settings, `${direction}_layer/`);
  finishSettings(settings);
  const name = nameIn(inner.settings)
    .replace(/^forward_/, "")
    .replace(/[^-\w.]/g, "_");
  return cell && !another ? { cell, loop, name } : undefined;
}

function bidirectional(call: Call): Value[] {
  const { settings } = call;
  const [ofForward, ofBackward] = [settings.raw("layer"), settings.raw("backward_layer")];
  const forward = directionOf(call, ofForward, "forward");
  const backward = directionOf(call, ofBackward ?? ofForward, "backward");
  const mode = settings.choice("merge_mode", [null, "concat", "sum", "mul", "ave"]);
  if (!forward || !backward) {
    call.refuse("TensorFlow.js runs only one of its own recurrent layers in both directions");
    return [{ ...call.input, shape: [] }];
  }
  const { cell, loop, name } = forward;
  const described = [forward, backward].map((each) =>
    JSON.stringify([
      each.cell.className,
      { ...each.cell.config, trainable: null },
      { ...each.loop, go_backwards: null },
    ]),
  );
  if (described[0] !== described[1] || loop.go_backwards)
    call.refuse(
      "TensorFlow.js has the same settings for both directions, and the forward one first",
    );
  const { trainable } = cell.config;
  if (trainable !== backward.cell.config.trainable)
    call.refuseFit("TensorFlow.js cannot freeze only one of two directions");
  if (mode === null && (call.around.steps.length > 0 || loop.stateful))
    settings.refuseKey("merge_mode");

  const weights = Object.entries({ forward, backward }).flatMap(([direction, own]) =>
    own.cell.weights.map((weight) => ({ ...weight, name: `${direction}_${name}/${weight.name}` })),
  );
  const one = outputShapeOf(cell, call.shape, loop);
  const shape = mode === "concat" ? one.with(-1, 2 * (one.at(-1) as number)) : one;
  const config = { name, ...cell.config, ...loop };
  const layer = { class_name: cell.className, config };
  const from = [call.input, ...initialStateOf(call)];
  const first = call.add(
    "Bidirectional",
    { layer, trainable, merge_mode: mode },
    { from, shape, weights },
  );
  const sequences = mode === null ? [shape, shape] : [shape];
  const states = statesOf(cell, loop);
  const mask = maskAfter(call, cell, loop, loop.return_sequences);
  return outputsOf(first, [...sequences, ...states, ...states]).map((output, at) => ({
    ...output,
    mask: at < sequences.length ? mask : undefined,
  }));
}

const ruleOf = (translate: Rule["translate"]): Rule => ({
  translate,
  mask: "handled",
  kwargs: ["initial_state"],
});

export const RECURRENT: Record<string, Rule> = {
  ...Object.fromEntries(CLASSES.map((name) => [name, ruleOf(recurrent)])),
  Bidirectional: ruleOf(bidirectional),
};
