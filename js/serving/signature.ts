import { quote, TensorProtoError } from "../base/errors.js";
import { checkList, checkObject } from "../base/check.js";
import { checkTensor, type TensorInfo } from "../core/tensor-info.js";
import type { Tensor } from "../base/types.js";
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

/** Every way in which inputs do not fit a signature. Those with defaults may be left out. */
export function checkInputs(
  inputs: Named<Pick<Tensor, "dtype" | "shape">>,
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
  const problems = [...infos].flatMap(([name, info]): SignatureProblem[] => {
    const tensor = given.get(name);
    if (tensor !== undefined) return inEntry("input", name, () => checkTensor(tensor, info, name));
    return optional.has(name) ? [] : [problem(name, "missing", "an input", "none")];
  });
  return [...problems, ...unknownNames(given.keys(), infos, "input")];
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
