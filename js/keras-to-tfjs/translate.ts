// Goes through a Keras model's calls, and has each class's rule add the same to a TensorFlow.js model.
import { isRecord } from "../base/collections.js";
import type { Settings } from "../files/formats/keras/config.js";
import { TensorProtoError } from "../base/errors.js";
import {
  Call,
  mayTrainInside,
  type Rule,
  type Surroundings,
  type Translation,
  type Value,
} from "./call.js";
import { finishTraining } from "./fitting.js";
import { addInputs, castInputs, withStatedRank } from "./inputs.js";
import { checkActivity, checkCommon, finishSettings } from "./layers/usual-settings.js";
import { ruleFor } from "./layers/index.js";
import { type Mask, PASS_MASKS } from "./masks.js";
import { spelt } from "./settings.js";
import {
  keyOf,
  Reference,
  referencesIn,
  type SourceGraph,
  type SourceLayer,
  type Step,
  stepOf,
  stepsOf,
} from "./source.js";
import type { Ends } from "./target.js";

/** A nested model is added once for each of its calls, so a short config can stand for very many. */
const MAX_CALLS = 100_000;
/** Keras 3 writes a mask out as these operations on the tensor that it is made from. */
const MASK_OPERATIONS = ["NotEqual", "Any", "ConvertToTensor"];

/** Keras 3 saves every call of these with training=True, their default, which `predict` overrides. */
const PREPROCESSING = /^(Rand\w+|AugMix|CutMix|MixUp|Solarization|CenterCrop|Resizing)$/;

const NO_ADDED_LOSS = "TensorFlow.js lacks the loss that was added to the model";

const unsure = (mask: Mask | undefined): Mask | undefined => mask && { ...mask, isSame: false };

/** This value stands for the outputs of a refused layer, so that those after it are looked at too. */
const unknownAfter = (input: Value): Value => ({ ...input, shape: [], mask: undefined });

function maskAfter(rule: Rule, call: Call): Mask | undefined {
  const masks = call.inputs.flatMap(({ mask }) => mask ?? []);
  if (rule.mask === "stays")
    return call.added.every((name) => PASS_MASKS.has(name)) ? masks[0] : unsure(masks[0]);
  for (const mask of masks) call.translation.masks.checkPadding(mask);
  return rule.mask === "changes" ? unsure(masks[0]) : undefined;
}

/** One call of a model or a TimeDistributed, whose layers are added to the one flat graph. */
class GraphCall {
  readonly #values = new Map<string, Value[]>();

  constructor(
    readonly translator: Translator,
    readonly graph: SourceGraph,
    readonly around: Surroundings,
  ) {}

  run(inputs: Value[]): Value[] {
    for (const [at, input] of this.graph.inputs.entries())
      this.#values.set(keyOf(input), [inputs[at] as Value]);
    // Keras 2 saves what `add_loss` was given as a layer that no output needs.
    for (const layer of this.graph.layers.values()) {
      if (layer.className === "AddLoss")
        this.translator.translation.report.refuseFit(layer, NO_ADDED_LOSS);
    }
    for (const step of stepsOf(this.graph)) this.#values.set(step.key, this.#runStep(step));
    return this.graph.outputs.map((output) => this.#valueOf(output));
  }

  #valueOf(reference: Reference): Value {
    const outputs = this.#values.get(keyOf(reference)) as Value[];
    const value = outputs[reference.output];
    if (value) return value;
    // How many outputs a refused layer has is not known.
    if (outputs[0]?.shape.length === 0) return outputs[0];
    throw new TensorProtoError("MALFORMED", "the model's config uses an output that a layer lacks");
  }

  #withValues(given: unknown): unknown {
    if (given instanceof Reference) return this.#valueOf(given);
    return Array.isArray(given) ? given.map((item) => this.#withValues(item)) : given;
  }

  /** Whether a mask that a call states is the one that Keras would have passed by itself. */
  #isOwnMask(stated: Reference, mask: Mask | undefined): boolean {
    let reference: Reference | undefined = stated;
    for (let left = MASK_OPERATIONS.length; reference && left > 0; left--) {
      const step: Step | undefined = stepOf(this.graph, reference);
      if (!step || !MASK_OPERATIONS.includes(step.layer.className)) return false;
      [reference] = referencesIn(step.call.args);
      const from = reference && this.#values.get(keyOf(reference))?.[reference.output];
      if (from) return from.call === mask?.from.call && from.index === mask.from.index;
    }
    return false;
  }

  #runStep({ layer, call: { args, kwargs } }: Step): Value[] {
    const { mask: stated, training, ...others } = kwargs;
    const given = [args[0], Object.values(others), args.slice(1)].map(referencesIn);
    // An operation may have a number as its first argument.
    const inputs = (given.find(({ length }) => length > 0) ?? []).map((each) =>
      this.#valueOf(each),
    );
    const [first] = inputs;
    if (!first)
      throw new TensorProtoError("MALFORMED", "the model's config has a call without a tensor");
    const [statedMask] = referencesIn([stated].flat()[0]);
    if (statedMask && !this.#isOwnMask(statedMask, first.mask)) {
      const mask = first.mask ?? { source: first.call.layer, from: first, isSame: false };
      inputs[0] = { ...first, mask: unsure(mask) };
    }

    const { translation } = this.translator;
    const around = {
      ...this.around,
      isTrainable: layer.isTrainable && mayTrainInside(this.around, translation),
      // In Keras 3, the `training` that `fit` passes overrides the one that a call states.
      isInference: this.around.isInference || (training === false && !translation.isKeras3),
    };
    const named = Object.entries(others).map(([key, value]) => [key, this.#withValues(value)]);
    const values = this.#withValues(args) as unknown[];
    const call = new Call(
      translation,
      layer,
      around,
      inputs,
      values,
      Object.fromEntries(named) as Settings,
    );
    if (training === true && !(translation.isKeras3 && PREPROCESSING.test(layer.className)))
      call.refuse("it is called with training=True, which TensorFlow.js ignores");
    return this.translator.translateCall(call);
  }
}

class Translator {
  #steps = 0;

  constructor(readonly translation: Translation) {}

  translateCall(call: Call): Value[] {
    if (Math.max(++this.#steps, this.translation.target.callCount) > MAX_CALLS) {
      const message = `the model has more than the limit of ${MAX_CALLS} calls of layers`;
      throw new TensorProtoError("LIMIT_EXCEEDED", message);
    }
    const { inner, className } = call.layer;
    const rule = inner ? undefined : ruleFor(call);
    if (!inner && !rule) return [unknownAfter(call.input)];
    for (const [key, value] of Object.entries(call.kwargs)) {
      if (value === null || rule?.kwargs?.includes(key)) continue;
      call.refuse(`TensorFlow.js cannot call it with ${isRecord(value) ? key : spelt(key, value)}`);
    }
    if (rule) return this.#apply(rule, call);
    checkActivity(call, call.settings);
    if (inner?.inputs.length !== call.inputs.length) {
      call.refuse("it is called on another number of inputs than it has");
      return [unknownAfter(call.input)];
    }
    if (className === "TimeDistributed") return this.#distribute(call, inner);
    return new GraphCall(this, inner, call.around).run(call.inputs);
  }

  #apply(rule: Rule, call: Call): Value[] {
    checkCommon(call, call.settings);
    const outputs = [rule.translate(call)].flat();
    finishSettings(call.settings);
    if (rule.mask === "handled") return outputs;
    const mask = maskAfter(rule, call);
    return outputs.map((output) => ({ ...output, mask }));
  }

  /** The layers inside see one step. Each is then wrapped in a TimeDistributed of its own. */
  #distribute(call: Call, inner: SourceGraph): Value[] {
    const [batch = null, steps = null, ...rest] = call.shape;
    const { mask } = call.input;
    const step = {
      ...call.input,
      shape: rest.length > 0 ? [batch, ...rest] : [],
      mask: unsure(mask),
    };
    call.require(rest.length > 0, "its input has too few axes");
    // With a fixed batch, Keras 2 repeats an output at a masked step.
    if (mask && batch !== null && !this.translation.isKeras3)
      this.translation.masks.use(call.layer, unsure(mask));
    const around = { ...call.around, steps: [...call.around.steps, steps] };
    const [output, another] = new GraphCall(this, inner, around).run([step]) as [Value, Value?];
    if (another) call.refuse("TensorFlow.js takes only one output from the layer inside");
    const shape = output.shape.length > 0 ? [batch, steps, ...output.shape.slice(1)] : [];
    return [
      { ...output, shape, mask: output.mask === step.mask ? mask : unsure(output.mask ?? mask) },
    ];
  }
}

/** Adds the model's layers to the target. What cannot be translated is then in the report. */
export function translateModel(model: SourceLayer, translation: Translation): Ends {
  const { inner: graph } = model;
  const { report, masks, target } = translation;
  if (!graph) {
    report.refuse(
      model,
      "a subclassed model is Python code; build it with keras.Model(inputs, outputs)",
    );
    return { inputs: [], outputs: [] };
  }
  const inputs = addInputs(model, graph, translation);
  const samples = inputs.map((input) => withStatedRank(input, target));
  const around = {
    steps: [],
    isTrainable: model.isTrainable,
    isInference: false,
  };
  const outputs = new GraphCall(new Translator(translation), graph, around).run(samples);
  for (const { mask } of outputs) masks.checkPadding(mask);
  masks.finish();
  if (outputs.some(({ mask }) => mask))
    report.refuseFit(model, "TensorFlow.js would count masked steps in the loss");
  castInputs(inputs, target);
  finishTraining(model, { inputs, outputs }, translation);
  return { inputs, outputs };
}
