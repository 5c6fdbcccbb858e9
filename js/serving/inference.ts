// Classify, Regress and MultiInference, which take Examples.
import type { MessageInitShape } from "@bufbuild/protobuf";
import { unexpected, within } from "../base/errors.js";
import { decodeExample } from "../examples/decode.js";
import { encodeExample } from "../examples/encode.js";
import { type Example, ExampleSchema } from "../messages/generated/tensorflow/example_pb.js";
import {
  ClassificationRequestSchema,
  ClassificationResponseSchema,
  type ClassificationResult,
  type ClassificationResultSchema,
  type Input,
  type InputSchema,
  MultiInferenceRequestSchema,
  MultiInferenceResponseSchema,
  RegressionResponseSchema,
  type RegressionResult,
  type RegressionResultSchema,
} from "../messages/generated/tensorflow/serving/inference_pb.js";
import { checkBytes, checkList, checkObject, isBytes } from "../base/check.js";
import type { Bytes, Tensor } from "../base/types.js";
import type {
  ClassifyResponse,
  ExampleInit,
  Examples,
  ExamplesInit,
  ExamplesRequest,
  ExamplesRequestInit,
  InferenceMethod,
  InferenceResult,
  MultiInferenceRequest,
  MultiInferenceRequestInit,
  MultiInferenceResponse,
  RegressResponse,
  ScoredClass,
} from "./inference-types.js";
import { checkKeys } from "./parts.js";
import { read, specFromMessage, specToMessage, write } from "./small-messages.js";
import type { ModelSpec } from "./types.js";

export const EXAMPLE_KEYS = ["examples", "context", "features"];
const METHOD_PREFIX = "tensorflow/serving/";

/** A server's response may leave out the model. */
type ResponseInit<Response extends ModelSpec> = Omit<Response, "model"> & { model?: string };

export function checkMethod(method: unknown): InferenceMethod {
  const isKnown = method === "classify" || method === "regress";
  return isKnown ? method : unexpected('method as "classify" or "regress"', method);
}

/** Serializes each Example of a request, and gives it to `convert`. */
export function mapExamples<Value>(
  { examples, context, features }: ExamplesInit,
  convert: (example: Uint8Array) => Value,
): { examples: Value[]; context: Value | undefined } {
  const convertAt = (place: string, example: ExampleInit): Value => {
    try {
      return convert(isBytes(example) ? checkBytes(example) : encodeExample(example, { features }));
    } catch (error) {
      throw within(place, error);
    }
  };
  const list = checkList(examples, "examples", (example) => example as ExampleInit);
  if (list.length === 0) unexpected("at least one example", list.length);
  return {
    examples: list.map((example, i) => convertAt(`example ${i}`, example)),
    context: context === undefined ? undefined : convertAt("context", context),
  };
}

function inputToMessage(request: ExamplesInit): MessageInitShape<typeof InputSchema> {
  const { examples, context } = mapExamples(request, (bytes) => read(ExampleSchema, bytes));
  return context === undefined
    ? { kind: { case: "exampleList", value: { examples } } }
    : { kind: { case: "exampleListWithContext", value: { examples, context } } };
}

function inputFromMessage(input: Input | undefined): Examples {
  const toTensors = (example: Example): Record<string, Tensor> =>
    decodeExample(write(ExampleSchema, example));
  const kind = input?.kind;
  const examples = kind?.value?.examples.map(toTensors) ?? [];
  const context = kind?.case === "exampleListWithContext" ? kind.value.context : undefined;
  return context ? { examples, context: toTensors(context) } : { examples };
}

/** A RegressionRequest has the same fields as a ClassificationRequest. */
export function encodeExamplesRequest(request: ExamplesRequestInit): Uint8Array<ArrayBuffer> {
  checkKeys(checkObject(request, "a request as { model, examples }"), ...EXAMPLE_KEYS);
  const modelSpec = specToMessage(request);
  return write(ClassificationRequestSchema, { modelSpec, input: inputToMessage(request) });
}

export function decodeExamplesRequest(bytes: Bytes): ExamplesRequest {
  const { modelSpec, input } = read(ClassificationRequestSchema, bytes);
  return { ...specFromMessage(modelSpec), ...inputFromMessage(input) };
}

function classesToMessage(results: unknown): MessageInitShape<typeof ClassificationResultSchema> {
  const toItem = (classes: unknown): { classes: ScoredClass[] } => ({
    classes: checkList(classes, "an example's classes", (item) => item as ScoredClass),
  });
  return { classifications: checkList(results, "results", toItem) };
}

function classesFromMessage(result: ClassificationResult | undefined): ScoredClass[][] {
  return (result?.classifications ?? []).map(({ classes }) =>
    classes.map(({ label, score }) => ({ label, score })),
  );
}

function valuesToMessage(results: unknown): MessageInitShape<typeof RegressionResultSchema> {
  return { regressions: checkList(results, "results", (value) => ({ value: value as number })) };
}

function valuesFromMessage(result: RegressionResult | undefined): number[] {
  return (result?.regressions ?? []).map(({ value }) => value);
}

function responseSpec(response: unknown, ...keys: string[]): ReturnType<typeof specToMessage> {
  const fields = checkObject(response, "a response as { results }");
  checkKeys(fields, "results", ...keys);
  return specToMessage({ name: "", ...fields });
}

export function encodeClassifyResponse(
  response: ResponseInit<ClassifyResponse>,
): Uint8Array<ArrayBuffer> {
  const modelSpec = responseSpec(response);
  const result = classesToMessage(response.results);
  return write(ClassificationResponseSchema, { modelSpec, result });
}

export function decodeClassifyResponse(bytes: Bytes): ClassifyResponse {
  const { modelSpec, result } = read(ClassificationResponseSchema, bytes);
  return { ...specFromMessage(modelSpec), results: classesFromMessage(result) };
}

export function encodeRegressResponse(
  response: ResponseInit<RegressResponse>,
): Uint8Array<ArrayBuffer> {
  const modelSpec = responseSpec(response);
  return write(RegressionResponseSchema, { modelSpec, result: valuesToMessage(response.results) });
}

export function decodeRegressResponse(bytes: Bytes): RegressResponse {
  const { modelSpec, result } = read(RegressionResponseSchema, bytes);
  return { ...specFromMessage(modelSpec), results: valuesFromMessage(result) };
}

export function encodeMultiRequest(request: MultiInferenceRequestInit): Uint8Array<ArrayBuffer> {
  const fields = checkObject(request, "a request as { model, tasks, examples }");
  checkKeys(fields, "tasks", ...EXAMPLE_KEYS);
  const tasks = checkList(request.tasks, "tasks", (task) => {
    const { method, signature = fields.signature } = checkObject(task, "{ method, signature }");
    return {
      modelSpec: specToMessage({ ...request, signature }),
      methodName: METHOD_PREFIX + checkMethod(method),
    };
  });
  if (tasks.length === 0) unexpected("at least one task", tasks.length);
  return write(MultiInferenceRequestSchema, { tasks, input: inputToMessage(request) });
}

/** As on the server, the first task chooses the model. */
export function decodeMultiRequest(bytes: Bytes): MultiInferenceRequest {
  const { tasks, input } = read(MultiInferenceRequestSchema, bytes);
  const spec = specFromMessage(tasks[0]?.modelSpec);
  delete spec.signature;
  return {
    ...spec,
    tasks: tasks.map(({ modelSpec, methodName }) => ({
      method: checkMethod(methodName.replace(METHOD_PREFIX, "")),
      signature: specFromMessage(modelSpec).signature,
    })),
    ...inputFromMessage(input),
  };
}

export function encodeMultiResponse(response: MultiInferenceResponse): Uint8Array<ArrayBuffer> {
  const { tasks } = checkObject(response, "a response as { tasks }");
  const results = checkList(tasks, "tasks", (task) => {
    const modelSpec = responseSpec(task, "method");
    const { method, results } = task as InferenceResult;
    const result =
      checkMethod(method) === "classify"
        ? ({ case: "classificationResult", value: classesToMessage(results) } as const)
        : ({ case: "regressionResult", value: valuesToMessage(results) } as const);
    return { modelSpec, result };
  });
  return write(MultiInferenceResponseSchema, { results });
}

export function decodeMultiResponse(bytes: Bytes): MultiInferenceResponse {
  const { results } = read(MultiInferenceResponseSchema, bytes);
  const tasks = results.map(({ modelSpec, result }): InferenceResult => {
    const spec = specFromMessage(modelSpec);
    return result.case === "regressionResult"
      ? { ...spec, method: "regress", results: valuesFromMessage(result.value) }
      : { ...spec, method: "classify", results: classesFromMessage(result.value) };
  });
  return { tasks };
}
