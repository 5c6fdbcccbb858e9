// The bodies of Classify and Regress in TF Serving's REST API.
import { TensorProtoError } from "../base/errors.js";
import { decodeExample } from "../examples/decode.js";
import { checkObject, checkTensorTypes } from "../base/check.js";
import type { ExamplesInit, ScoredClass } from "./inference-types.js";
import { EXAMPLE_KEYS, mapExamples } from "./inference.js";
import { checkEntries, checkOnlyKeys } from "./parts.js";
import { bodyStart, writeTensors } from "./rest.js";

/** The examples to classify or regress over REST. */
export interface RestExamplesInit extends ExamplesInit {
  /** The signature's name. */
  signature?: string;
}

export function encodeRestExamples(request: RestExamplesInit): string {
  checkOnlyKeys(checkObject(request, "a request as { examples }"), ["signature", ...EXAMPLE_KEYS]);
  const { examples, context } = mapExamples(request, (bytes) =>
    writeTensors(checkEntries(decodeExample(bytes), "feature", checkTensorTypes)),
  );
  const shared = context === undefined ? "" : `"context":${context},`;
  return `${bodyStart(request.signature)}${shared}"examples":[${examples.join()}]}`;
}

/** A string, or a number that is not JSON. */
const TOKENS = /"(?:[^"\\]|\\.)*"|NaN|-?Infinity/g;
const QUOTED_NUMBER = /^(?:NaN|-?Infinity)$/;

function readResults<Result>(text: string, convert: (result: unknown) => Result): Result[] {
  try {
    const json = text.replace(TOKENS, (token) => (token.startsWith('"') ? token : `"${token}"`));
    return (JSON.parse(json) as { results: unknown[] }).results.map(convert);
  } catch (cause) {
    throw new TensorProtoError("MALFORMED", 'expected JSON with the key "results"', { cause });
  }
}

/** The server's numbers are float32. */
function toScore(value: unknown): number {
  if (typeof value === "number" || QUOTED_NUMBER.test(String(value)))
    return Math.fround(Number(value));
  throw new TypeError("expected a number");
}

export function decodeRestClasses(text: string): ScoredClass[][] {
  return readResults(text, (classes) =>
    (classes as [string, unknown][]).map(([label, score]) => ({ label, score: toScore(score) })),
  );
}

export function decodeRestValues(text: string): number[] {
  return readResults(text, toScore);
}
