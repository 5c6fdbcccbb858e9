import { quote, TensorProtoError } from "../base/errors.js";
import { checkList, checkObject } from "../base/check.js";
import { adviceForSparse, checkTensor, sparsePartsOf } from "../core/check-tensor.js";
import type { TensorInfo } from "../core/tensor-info.js";
import type { Tensor, TensorLike } from "../base/types.js";
import { inEntry, toMap } from "./parts.js";
import type { Named, SignatureInit, SignatureProblem } from "./types.js";

/** So that the message stays readable. */
const MAX_LISTED = 20;

function problem(
  name: string,
  kind: "missing" | "unknown",
  expected: string,
  found: string,
): SignatureProblem {
  return {
    name,
    kind,
    expected,
    found,
    message: `${quote(name)}: expected ${expected}, found ${found}`,
  };
}

function unknownNames(
  names: Iterable<string>,
  known: Map<string, unknown>,
  noun: string,
): SignatureProblem[] {
  const listed = [...known.keys()].slice(0, MAX_LISTED).map(quote).join(", ");
  const expected = `one of the ${noun}s [${listed}${known.size > MAX_LISTED ? ", ..." : ""}]`;
  return [...names]
    .filter((name) => !known.has(name))
    .map((name) => problem(name, "unknown", expected, "an unknown name"));
}

/** A signature's inputs by the names in a request. There a sparse input is its three dense parts. */
export function inputsToSend(inputs: unknown): Map<string, TensorInfo> {
  const stated = [...toMap<TensorInfo>(inputs, "signature input")];
  return new Map(stated.flatMap((entry) => sparsePartsOf(entry[1]) ?? [entry]));
}

/** Every way in which inputs do not fit a signature. Those with defaults may be left out. */
export function checkInputs(
  inputs: Named<Pick<TensorLike, "dtype" | "shape">>,
  signature: SignatureInit,
): SignatureProblem[] {
  const {
    inputs: stated,
    defaults = {},
    optionalInputs = [],
  } = checkObject(signature, "a signature");
  const given = toMap<Tensor>(inputs, "input");
  const infos = toMap<TensorInfo>(stated, "signature input");
  const optional = new Set([
    ...toMap(defaults, "default").keys(),
    ...checkList(optionalInputs, "optionalInputs", String),
  ]);
  const check = ([name, info]: [string, TensorInfo]): SignatureProblem[] => {
    const tensor = given.get(name);
    if (tensor !== undefined) return inEntry("input", name, () => checkTensor(tensor, info, name));
    const parts = sparsePartsOf(info);
    if (parts?.some(([part]) => given.has(part))) return parts.flatMap(check);
    if (optional.has(name)) return [];
    const missing = problem(name, "missing", parts ? "a sparse input" : "an input", "none");
    return [
      parts ? { ...missing, message: `${missing.message}; ${adviceForSparse(parts)}` } : missing,
    ];
  };
  const toSend = inputsToSend(infos);
  const others = [...given.keys()].filter((name) => !infos.has(name));
  return [...[...infos].flatMap(check), ...unknownNames(others, toSend, "input")];
}

/** Throws SIGNATURE_MISMATCH with every problem in its message. */
export function requireFit(
  inputs: Named<Tensor>,
  outputFilter: string[],
  signature: SignatureInit & { name: string },
): void {
  const { name, outputs } = signature;
  const problems = [
    ...checkInputs(inputs, signature),
    ...(outputs ? unknownNames(outputFilter, toMap(outputs, "output"), "output") : []),
  ];
  if (problems.length === 0) return;
  throw new TensorProtoError(
    "SIGNATURE_MISMATCH",
    `the request does not fit the signature ${quote(name)}: ${problems.map(({ message }) => message).join("; ")}`,
  );
}
