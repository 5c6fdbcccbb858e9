// How the fragment of the address spells what is on show.
import { sliceText } from "../display/geometry.js";
import { type Label, type PageInput, type Subject, topOf } from "../display/types.js";
import { NO_TOLERANCE, reference, tolerance } from "./reference.js";
import { imageLayout, selection } from "./selection.js";
import * as session from "./session.js";
import { view } from "./view.js";

type Fields = Record<string, string | undefined>;

/** A longer paste would make an address that cannot be sent. */
const MAX_PASTE = 8000;
/** The reference has the fields of an input and of a tensor, each with this before its name. */
const REFERENCE = "ref.";

/** What `tensorproto view` was given, which it puts in the address that it prints. */
export const servedName = new URLSearchParams(location.search).get("file");

export const addressFields = (): URLSearchParams => new URLSearchParams(location.hash.slice(1));

export const numbersIn = (text: string | null): number[] => text?.match(/\d+/g)?.map(Number) ?? [];

function inputFields(input: PageInput): Fields {
  const added = input.added?.id;
  if (input.kind === "sample") return { sample: input.title, added };
  if (input.kind === "served") return { added };
  if (input.kind === "files") return { open: topOf(input.files[0]!), added };
  return input.text.length > MAX_PASTE ? { open: "", added } : { paste: input.text, added };
}

const tensorFields = ({ label, target }: Subject): Fields => ({
  tensor: label.title,
  of: label.file,
  in: label.place || undefined,
  twin: label.twins ? String(label.twins) : undefined,
  path: target.path?.join(),
  values: target.isAsStored ? "stored" : undefined,
});

/** Reads what `tensorFields` writes. */
export function tensorNamedBy(fields: URLSearchParams) {
  const label: Label = {
    file: fields.get("of") ?? "",
    title: fields.get("tensor") ?? "",
    place: fields.get("in") ?? "",
    twins: Number(fields.get("twin")),
  };
  const path = fields.has("path") ? numbersIn(fields.get("path")) : undefined;
  return { label, part: { path, isAsStored: fields.get("values") === "stored" } };
}

function viewFields({ contents }: Subject): Fields {
  if (!contents) return {};
  const { shape, count } = contents;
  const now = selection.value;
  return {
    view: view.value,
    as: view.value === "Image" ? imageLayout.value?.label : undefined,
    ...(count > 1 && {
      slice: sliceText(now, shape).replaceAll(" ", ""),
      axes: shape.length > 1 ? [now.rowAxis, now.columnAxis].join() : undefined,
      at: now.cursor.some(Boolean) ? now.cursor.join() : undefined,
    }),
  };
}

const overviewFields = (): Fields => ({
  overview: session.overview.value ?? undefined,
  ...Object.fromEntries(session.OPTION_NAMES.map((name) => [name, session.option(name)])),
});

function comparisonFields(): Fields {
  const known = reference.value;
  if (!known) return {};
  const fields = known.subject
    ? {
        ...(known.input !== session.input.value && { elsewhere: "", ...inputFields(known.input) }),
        ...tensorFields(known.subject),
        kept: known.isKept ? "" : undefined,
      }
    : known.fields;
  const typed = Object.entries(tolerance.value).filter(([, text]) => text !== "0");
  return Object.fromEntries([
    ...Object.entries(fields).map(([name, value]) => [REFERENCE + name, value] as const),
    ...typed,
  ]);
}

/** The fields that name the reference, without their prefix. */
export const referenceFieldsIn = (fields: URLSearchParams): URLSearchParams =>
  new URLSearchParams(
    [...fields]
      .filter(([name]) => name.startsWith(REFERENCE))
      .map(([name, value]) => [name.slice(REFERENCE.length), value]),
  );

export const toleranceIn = (fields: URLSearchParams): typeof NO_TOLERANCE => ({
  atol: fields.get("atol") ?? NO_TOLERANCE.atol,
  rtol: fields.get("rtol") ?? NO_TOLERANCE.rtol,
});

export function currentHash(): string {
  const [input, subject] = [session.input.value, session.subject.value];
  const fields = {
    ...(input ? inputFields(input) : { start: servedName === null ? undefined : "" }),
    ...(subject ? { ...tensorFields(subject), ...viewFields(subject) } : overviewFields()),
    ...comparisonFields(),
    search: session.search.value || undefined,
  };
  const given = Object.entries(fields).filter(
    (field): field is [string, string] => field[1] !== undefined,
  );
  if (given.length === 0) return "";
  // These three may stand in a fragment as they are, and make up most names and slices.
  return `#${String(new URLSearchParams(given)).replace(/%2F|%2C|%3A/g, decodeURIComponent)}`;
}
