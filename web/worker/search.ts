// Reads what is typed into the list's search.
import type { Entry } from "tensorproto/files";
import type { Row } from "../shared/types.js";

const NUMBERED = /(?<=^|\s)(record|step|item) +(\d+)(?=[\s,]|$),?/g;
const PROPERTIES = { record: "record", step: "step", item: "index" } as const;

/** A shape is one word, however it is spaced. */
const closeUp = (text: string): string =>
  text.replace(/\[[^\]]*\]?/g, (shape) => shape.replaceAll(" ", ""));

/** A row matches if it has every word, and just the record, step or item that is named. */
export function matcherOf(query: string): (entry: Entry | undefined, row: () => Row) => boolean {
  const lower = query.toLowerCase();
  const numbered = [...lower.matchAll(NUMBERED)].map(([, word, digits]) => ({
    property: PROPERTIES[word as keyof typeof PROPERTIES],
    value: Number(digits),
  }));
  const words = closeUp(lower.replace(NUMBERED, " ")).match(/\S+/g) ?? [];
  return (entry, row) => {
    if (!numbered.every(({ property, value }) => entry?.[property] === value)) return false;
    if (words.length === 0) return true;
    const { title, place, type } = row();
    const text = closeUp(
      [type ?? "unreadable", place, title, entry?.name, ...(entry?.aliases ?? [])].join(" "),
    ).toLowerCase();
    return words.every((word) => text.includes(word));
  };
}
