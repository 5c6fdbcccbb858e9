// Says how the parts of two files that are not tensors differ: `hidden.activation: relu → relu6`.
import { groupBy } from "../base/collections.js";
import type { FilePart } from "../files/listing/types.js";
import { split } from "../io/tree.js";

export interface PartChange {
  /** A part's name, and after a dot the setting of it that differs. */
  subject: string;
  /** What the first file has. It is undefined if that file lacks the subject. */
  a: string | undefined;
  b: string | undefined;
}

const MAX_VALUE_LENGTH = 36;
/** These also change when the parts that they name are renamed, added or removed. */
const CONNECTION = /\.(inputs|outputs|calls|built for|T(in|out)|name)$/;

/** What a part is, for when the other file has none like it. */
const summaryOf = ({ type, settings }: FilePart): string => type ?? settings.get("") ?? "present";

function changesOfPair(a: FilePart, b: FilePart): PartChange[] {
  if (a.type !== b.type) return [{ subject: a.name, a: a.type, b: b.type }];
  return [...new Set([...a.settings.keys(), ...b.settings.keys()])]
    .map((setting) => ({
      subject: [a.name, setting].filter(Boolean).join("."),
      a: a.settings.get(setting),
      b: b.settings.get(setting),
    }))
    .filter((change) => change.a !== change.b);
}

/** An operation is named after its type, so another type in one layer shows as a loss and a gain. */
function changesOfUnpaired(onlyA: FilePart[], onlyB: FilePart[]): PartChange[] {
  const layerOf = ({ name, type }: FilePart): string => {
    const [layer, own] = split(name);
    return layer !== "" &&
      type !== undefined &&
      own.toLowerCase().startsWith(type.toLowerCase().slice(0, 3))
      ? layer.slice(0, -1)
      : name;
  };
  const [inA, inB] = [groupBy(onlyA, layerOf), groupBy(onlyB, layerOf)];
  const text = (parts?: FilePart[]) => parts && [...new Set(parts.map(summaryOf))].join(", ");
  return [...new Set([...inA.keys(), ...inB.keys()])].map((subject) => ({
    subject,
    a: text(inA.get(subject)),
    b: text(inB.get(subject)),
  }));
}

export function changesBetween(first: FilePart[], second: FilePart[]): PartChange[] {
  const keyOf = ({ key, name }: FilePart): string => key ?? name;
  const waiting = groupBy(second, keyOf);
  const onlyA: FilePart[] = [];
  const changes = first.flatMap((part) => {
    const other = waiting.get(keyOf(part))?.shift();
    if (!other) onlyA.push(part);
    return other ? changesOfPair(part, other) : [];
  });
  const all = [...changesOfUnpaired(onlyA, [...waiting.values()].flat()), ...changes];
  // A graph has the same operation in each function that was traced.
  const distinct = [...new Map(all.map((change) => [JSON.stringify(change), change])).values()];
  const own = distinct.filter(({ subject }) => !CONNECTION.test(subject));
  const rewired = distinct.filter(({ subject }) => /\.(in|out)puts$/.test(subject));
  return [own, rewired].find(({ length }) => length > 0) ?? distinct;
}

/** Shortens two long values to where they start to differ. */
function excerpts(a: string, b: string): string[] {
  let start = 0;
  while (start < a.length && a[start] === b[start]) start++;
  const isLong = Math.max(a.length, b.length) > MAX_VALUE_LENGTH;
  const from = isLong && start > MAX_VALUE_LENGTH / 2 ? start - MAX_VALUE_LENGTH / 4 : 0;
  return [a, b].map((text) => {
    const end = from + MAX_VALUE_LENGTH;
    return `${from > 0 ? "…" : ""}${text.slice(from, end)}${text.length > end ? "…" : ""}`;
  });
}

export function changeText({ subject, a = "(none)", b = "(none)" }: PartChange): string {
  return [subject, excerpts(a, b).join(" → ")].filter(Boolean).join(": ");
}
