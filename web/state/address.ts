// Keeps what is on show in the address and the history, and goes back to it from there.
import { batch, effect, signal } from "@preact/signals";
import { sliceText } from "../shared/geometry.js";
import { type Input, type Label, type Subject, topOf } from "../shared/types.js";
import { engine } from "./engine.js";
import { SAMPLES } from "./samples.js";
import { applySlice, imageLayout, resetSelection, selection } from "./selection.js";
import * as session from "./session.js";
import { chooseView, view, viewsFor } from "./view.js";

/** A longer paste would make an address that cannot be sent. */
const MAX_PASTE = 8000;
/** Browsers refuse changes of the address that come much faster. */
const WRITE_MS = 350;
const OPTIONS = ["tab", "model", "against", "sort", "shard", "record", "smoothing", "scale"];

/** The file that the address is about, if only the user can open it again. */
export const awaited = signal<string | null>(null);

/** The inputs that Back can return to, by the key in each entry of the history. */
const inputs = new Map<string, Input>();
const keys = new WeakMap<Input, string>();
/** While the page is on its way to an address, it leaves that address alone. */
const journey = signal<object | null>(null);

const numbersIn = (text: string | null): number[] => text?.match(/\d+/g)?.map(Number) ?? [];

function inputFields(input: Input): Record<string, string | undefined> {
  if (input.kind === "sample") return { sample: input.title };
  if (input.kind === "served") return {};
  if (input.kind === "text")
    return input.text.length > MAX_PASTE ? { open: "" } : { paste: input.text };
  return { open: topOf(input.files[0]!) };
}

function subjectFields({ label, target, contents }: Subject): Record<string, string | undefined> {
  const fields = {
    tensor: label.title,
    in: label.place || undefined,
    twin: label.twins ? String(label.twins) : undefined,
    path: target.path?.join(),
  };
  if (!contents) return fields;
  const { shape, count } = contents;
  const now = selection.value;
  return {
    ...fields,
    view: view.value,
    as: view.value === "Image" ? imageLayout.value?.label : undefined,
    ...(count > 1 && {
      slice: sliceText(now, shape).replaceAll(" ", ""),
      axes: shape.length > 1 ? [now.rowAxis, now.columnAxis].join() : undefined,
      at: now.cursor.some(Boolean) ? now.cursor.join() : undefined,
    }),
  };
}

const overviewFields = (): Record<string, string | undefined> => ({
  overview: session.overview.value ?? undefined,
  ...Object.fromEntries(OPTIONS.map((name) => [name, session.option(name)])),
});

function currentHash(): string {
  const [input, subject] = [session.input.value, session.subject.value];
  if (!input) return isServed() ? "#start" : "";
  const fields = {
    ...inputFields(input),
    ...(subject ? subjectFields(subject) : overviewFields()),
    search: session.search.value || undefined,
  };
  const given = Object.entries(fields).filter(
    (field): field is [string, string] => field[1] !== undefined,
  );
  // These three may stand in a fragment as they are, and make up most names and slices.
  return `#${String(new URLSearchParams(given)).replace(/%2F|%2C|%3A/g, decodeURIComponent)}`;
}

/** `tensorproto view FILE` prints an address with this parameter. */
const isServed = (): boolean => new URLSearchParams(location.search).has("file");

function keyFor(input: Input | null): string | null {
  if (!input) return null;
  if (!keys.has(input)) keys.set(input, `${performance.timeOrigin} ${inputs.size}`);
  inputs.set(keys.get(input)!, input);
  return keys.get(input)!;
}

let pending: (() => void) | null = null;

function keepAddress(): void {
  let [visits, written] = [0, -Infinity];
  const flush = (): void => {
    if (pending) written = performance.now();
    pending?.();
    pending = null;
  };
  addEventListener("beforeunload", flush);
  effect(() => {
    const url = location.pathname + location.search + currentHash();
    const key = keyFor(session.input.value);
    const isVisit = session.visits.value !== visits;
    visits = session.visits.value;
    if (isVisit) {
      flush();
      history.pushState(key, "", url);
      journey.value = null;
    } else if (!journey.value && (key || !awaited.value)) {
      const wait = written + WRITE_MS - performance.now();
      if (!pending && wait > 0) setTimeout(flush, wait);
      pending = () => history.replaceState(key, "", url);
      if (wait <= 0) flush();
    }
  });
}

async function restoreSelection(
  fields: URLSearchParams,
  { shape }: { shape: number[] },
): Promise<void> {
  const text = fields.get("slice");
  const typed = text === null ? null : await engine.readSlice(text, shape).catch(() => null);
  if (typed) applySlice(typed, numbersIn(fields.get("at")), numbersIn(fields.get("axes")));
}

async function showPlace(fields: URLSearchParams, isCurrent: () => boolean): Promise<void> {
  const [listing, opening] = [session.listing.peek()!, session.opened.peek()];
  session.search.value = fields.get("search") ?? "";
  const title = fields.get("tensor");
  if (title === null) {
    session.options.value = Object.fromEntries(
      OPTIONS.map((name) => [name, fields.get(name) ?? ""]),
    );
    const name = listing.overviews.find((name) => name === fields.get("overview"));
    return name ? session.showOverview(name, { isVisit: false }) : session.showFirst(listing);
  }
  const label: Label = { title, place: fields.get("in") ?? "", twins: Number(fields.get("twin")) };
  const id = await engine.findLabel(opening, label);
  if (!isCurrent()) return;
  if (id === null) {
    session.showOverview(listing.overviews[0] ?? null, { isVisit: false });
    throw new Error(`The address names "${title}", which is not in these files.`);
  }
  const path = fields.has("path") ? numbersIn(fields.get("path")) : undefined;
  const onArrival = ({ contents }: Subject): void => {
    if (!contents) return;
    resetSelection(contents, null, fields.get("as"));
    chooseView(fields.get("view") ?? viewsFor(contents)[0]!, contents, opening);
  };
  await session.show({ opening, id, path }, { isVisit: false, onArrival });
  const contents = session.subject.peek()?.contents;
  if (contents && isCurrent()) await restoreSelection(fields, contents);
}

async function inputNamedBy(fields: URLSearchParams): Promise<Input | null> {
  const known = inputs.get(history.state as string);
  if (known) return known;
  if (fields.has("paste")) return { kind: "text", text: fields.get("paste")! };
  if (fields.has("sample"))
    return SAMPLES.find(([title]) => title === fields.get("sample"))?.[2] ?? null;
  if (!isServed() || fields.has("start") || fields.has("open")) return null;
  return session.input.peek()?.kind === "served" ? session.input.peek() : session.servedInput();
}

const addressFields = (): URLSearchParams => new URLSearchParams(location.hash.slice(1));

/** Goes to the place in the address, within the input that `choose` gives. */
async function travel(choose: typeof inputNamedBy): Promise<void> {
  const [fields, own] = [addressFields(), {}];
  const isCurrent = (): boolean => journey.peek() === own;
  pending = null;
  journey.value = own;
  try {
    const input = await choose(fields);
    if (!isCurrent()) return;
    awaited.value = input ? null : fields.get("open") || null;
    if (!input) return session.close({ isVisit: false });
    if (input !== session.input.peek()) {
      await new Promise((arrive, reject) => {
        session.open(input, { isVisit: false, arrive }).then(arrive, reject);
      });
    }
    if (isCurrent() && input === session.input.peek()) await showPlace(fields, isCurrent);
  } catch (error) {
    if (isCurrent()) session.report(error);
  } finally {
    if (isCurrent()) journey.value = null;
  }
}

/** Opens the user's files, at the place in the address if they are the ones that it awaits. */
export function openFiles(input: Extract<Input, { kind: "files" }>): void {
  const name = awaited.peek();
  const isAwaited = name !== null && input.files.some((file) => topOf(file) === name);
  batch(() => {
    awaited.value = null;
    if (isAwaited) void travel(() => Promise.resolve(input));
    else session.open(input).catch(session.report);
  });
}

export function followAddress(): void {
  void travel(inputNamedBy);
  keepAddress();
  addEventListener("popstate", () => void travel(inputNamedBy));
}
