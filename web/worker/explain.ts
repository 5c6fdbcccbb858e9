// Says in plain words what the bytes of a TensorProto are.
import { inspect, listFields, locate } from "tensorproto";
import type { FieldSpan, Inspection } from "tensorproto";
import { product, type Range } from "../display/geometry.js";
import type { Fault } from "../display/types.js";
import { faultOf, plural, shapeText, whole } from "../display/words.js";

export type Role = "dtype" | "shape" | "values" | "ignored" | "other";

export interface Span extends Range {
  /** Where the tag and length end. */
  valueStart: number;
  role: Role;
  field: string;
}

export interface Explanation {
  /** In the order of the bytes. */
  spans: Span[];
  /** One for each field, however often it occurs. */
  legend: { field: string; role: Role; start: number; size: number; meaning: string }[];
  notes: string[];
  /** Why the bytes cannot be read. */
  fault: Fault | null;
}

const IGNORED = "TensorFlow ignores these values";

export function storageNote({
  dtype,
  shape,
  storage,
  field,
  storedValues: stored,
}: Inspection): string {
  const count = product(shape);
  const values = `${plural(stored, "value")} stored`;
  if (stored > count) {
    return `${values}, but the shape holds ${whole(count)}: TensorFlow ignores the rest.`;
  }
  if (count === 0) return "The shape holds no elements, so no values are needed.";
  const isObject = dtype === "variant" || dtype === "resource";
  if (stored === 0) {
    const blank = isObject || dtype === "string" ? "empty" : dtype === "bool" ? "false" : "zero";
    return `No values stored: every element is ${blank}.`;
  }
  if (stored < count) {
    if (isObject) return `${values}; the other elements are empty.`;
    return stored === 1
      ? `${values}, repeated ${whole(count)} times.`
      : `${values}; the last is repeated to fill all ${whole(count)} elements.`;
  }
  if (storage !== "content") return `${values} in ${field}, one for each element.`;
  return dtype === "string"
    ? `${values} in ${field}: all the lengths, then all the bytes.`
    : `${values} in ${field}${isObject ? "" : " as raw little-endian bytes"}, in row-major order.`;
}

function roleOf({ name }: FieldSpan, inspection: Inspection | null): Role {
  if (name === "dtype") return "dtype";
  if (name === "tensor_shape") return "shape";
  if (name === null || name === "version_number") return "other";
  return inspection === null || name === inspection.field ? "values" : "ignored";
}

function meaningOf({ role, field }: Span, inspection: Inspection | null): string {
  if (role === "other")
    return `TensorFlow ${field === "version_number" ? "does not use" : "skips"} it`;
  if (inspection === null) return "";
  const { dtype, shape, storedValues } = inspection;
  return {
    dtype,
    shape: shapeText(shape),
    values: plural(Math.min(storedValues, product(shape)), "value"),
    ignored: IGNORED,
  }[role];
}

/** Splits off the values that lie past the last element. */
function markSurplus(spans: Span[], bytes: Uint8Array, inspection: Inspection): Span[] {
  const count = product(inspection.shape);
  if (inspection.storedValues <= count) return spans;
  const cut = count === 0 ? 0 : (locate(bytes, { index: count - 1 })?.end ?? Infinity);
  return spans.flatMap((span): Span[] => {
    if (span.role !== "values" || span.end <= cut) return [span];
    if (span.start >= cut) return [{ ...span, role: "ignored" }];
    return [
      { ...span, end: cut },
      { ...span, start: cut, valueStart: cut, role: "ignored" },
    ];
  });
}

/** Of broken bytes, it explains the fields before the fault. */
export function explain(bytes: Uint8Array): Explanation {
  let inspection: Inspection | null = null;
  let fault: Fault | null = null;
  try {
    inspection = inspect(bytes);
  } catch (error) {
    fault = faultOf(error);
  }
  let spans = (inspection?.fields ?? listFields(bytes)).map((field): Span => ({
    start: field.start,
    valueStart: field.valueStart,
    end: field.end,
    role: roleOf(field, inspection),
    field: field.name ?? "unknown field",
  }));
  if (inspection) spans = markSurplus(spans, bytes, inspection);
  const legend = new Map<string, Explanation["legend"][number]>();
  for (const span of spans) {
    const { field, role, start, end } = span;
    const key = `${field} ${role}`;
    const size = (legend.get(key)?.size ?? 0) + end - start;
    const meaning = meaningOf(span, inspection);
    legend.set(key, { field, role, start, meaning, ...legend.get(key), size });
  }
  const notes = inspection ? [storageNote(inspection)] : [];
  return { spans, legend: [...legend.values()], notes, fault };
}
