// Reads what is typed into the list's search.
import type { Entry } from "tensorproto/files";
import type { Row } from "./types.js";

/** The page itself writes numbers with commas. */
const NUMBERED = /(?<=^|\s)(record|step|item) +(\d{1,3}(?:,\d{3})+|\d+)(?=[\s,]|$),?/g;
const PROPERTIES = { record: "record", step: "step", item: "index" } as const;
/** A shape in brackets or, as Python prints it, in parentheses. Its end may not be typed yet. */
const SHAPE = /(?:shape=)?[[(]([\d\s,]*)([\])]|$)/g;
/** TensorFlow prints a variable's name with the number of its output. */
const OUTPUT_NUMBER = /(?<=\w):0(?=\s|$)/g;

/** A shape is one word, however it is written. */
const closeUp = (text: string): string =>
  text.replace(SHAPE, (_, sizes: string, end: string) => {
    const joined = sizes.trim().replace(/[\s,]+/g, ",");
    return end === "" ? `[${joined}` : `[${joined.replace(/,$/, "")}]`;
  });

/** The records, steps and items that a search names, and a test of whether a text has its other words. */
export function termsOf(query: string) {
  const lower = query.toLowerCase();
  const numbered = [...lower.matchAll(NUMBERED)].map(([, word, digits]) => ({
    property: PROPERTIES[word as keyof typeof PROPERTIES],
    value: Number(digits!.replaceAll(",", "")),
  }));
  const words =
    closeUp(lower.replace(NUMBERED, " ").replace(OUTPUT_NUMBER, "")).match(/\S+/g) ?? [];
  const isIn = (text: () => string): boolean => {
    const searched = words.length > 0 ? closeUp(text()).toLowerCase() : "";
    return words.every((word) => searched.includes(word));
  };
  return { numbered, isIn };
}

/** A row matches if it has every word, and just the record, step or item that is named. */
export function matcherOf(query: string): (entry: Entry | undefined, row: () => Row) => boolean {
  const { numbered, isIn } = termsOf(query);
  return (entry, row) =>
    numbered.every(({ property, value }) => entry?.[property] === value) &&
    isIn(() => {
      const { title, place, type } = row();
      return [type ?? "unreadable", place, title, entry?.name, ...(entry?.aliases ?? [])].join(" ");
    });
}
