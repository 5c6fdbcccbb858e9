// Keeps what is on show in the address and the history, and goes back to it from there.
import { batch, effect, signal } from "@preact/signals";
import { sliceText } from "../display/geometry.js";
import { type PageInput, type Label, type Subject, topOf } from "../display/types.js";
import { keptAddition } from "./addition.js";
import { engine } from "./engine.js";
import { SAMPLES } from "./samples.js";
import { applySlice, imageLayout, resetSelection, selection } from "./selection.js";
import * as session from "./session.js";
import { chooseView, view, viewsFor } from "./view.js";

/** A longer paste would make an address that cannot be sent. */
const MAX_PASTE = 8000;
/** Browsers refuse changes of the address that come much faster. */
const WRITE_MS = 350;
const OPTIONS = [
  ...["tab", "model", "against", "sort", "optimizer", "shard", "record"],
  ...["smoothing", "scale", "repeats", "only", "except", "columns", "rank"],
];

/** The file that the address is about, if only the user can open it again. */
export const awaited = signal<string | null>(null);

/** The inputs that Back can return to, by the key in each entry of the history. */
const inputs = new Map<string, PageInput>();
const keys = new WeakMap<PageInput, string>();
/** While the page is on its way to an address, or has failed to get there, it leaves it alone. */
const journey = signal<object | null>(null);

const numbersIn = (text: string | null): number[] => text?.match(/\d+/g)?.map(Number) ?? [];

function inputFields(input: PageInput): Record<string, string | undefined> {
  if (input.kind === "sample") return { sample: input.title };
  if (input.kind === "served") return {};
  if (input.kind === "text")
    return input.text.length > MAX_PASTE ? { open: "" } : { paste: input.text };
  return { open: topOf(input.files[0]!) };
}

function subjectFields({ label, target, contents }: Subject): Record<string, string | undefined> {
  const fields = {
    tensor: label.title,
    of: label.file,
    in: label.place || undefined,
    twin: label.twins ? String(label.twins) : undefined,
    path: target.path?.join(),
    values: target.isAsStored ? "stored" : undefined,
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
  if (!input) return servedName !== null ? "#start" : "";
  const fields = {
    ...inputFields(input),
    added: input.added?.id,
    ...(subject ? subjectFields(subject) : overviewFields()),
    search: session.search.value || undefined,
  };
  const given = Object.entries(fields).filter(
    (field): field is [string, string] => field[1] !== undefined,
  );
  // These three may stand in a fragment as they are, and make up most names and slices.
  return `#${String(new URLSearchParams(given)).replace(/%2F|%2C|%3A/g, decodeURIComponent)}`;
}

/** What `tensorproto view` was given, which it puts in the address that it prints. */
export const servedName = new URLSearchParams(location.search).get("file");

function keyFor(input: PageInput | null): string | null {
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

/** Nothing else is shown in the place of what an address names. */
function refuse(message: string): never {
  session.showOverview(null, { isVisit: false });
  throw new Error(message);
}

function whyNotFound({ title, file }: Label): string {
  const { files, state } = session.listing.peek()!;
  if (state === "stopped") {
    return `The listing was cancelled before it came to "${title}". Reload the page to try again.`;
  }
  if (file === undefined) return `The address names "${title}", which is not in these files.`;
  return files.some(({ key }) => key === file)
    ? `The address names "${title}", which is not in "${file}".`
    : `The address names "${title}" of "${file}", which is not among these files.`;
}

function showOverviewIn(fields: URLSearchParams): void {
  const [listing, wanted] = [session.listing.peek()!, fields.get("overview")];
  session.options.value = Object.fromEntries(OPTIONS.map((name) => [name, fields.get(name) ?? ""]));
  if (wanted === null) return session.showFirst(listing);
  const name = listing.overviews.find((name) => name === wanted);
  if (!name) refuse(`The address names the overview "${wanted}", which these files do not have.`);
  session.showOverview(name, { isVisit: false });
}

async function showPlace(fields: URLSearchParams, isCurrent: () => boolean): Promise<void> {
  const opening = session.opened.peek();
  session.search.value = fields.get("search") ?? "";
  const title = fields.get("tensor");
  if (title === null) return showOverviewIn(fields);
  const label: Label = {
    file: fields.get("of") ?? undefined,
    title,
    place: fields.get("in") ?? "",
    twins: Number(fields.get("twin")),
  };
  const id = await engine.findLabel(opening, label);
  if (!isCurrent()) return;
  if (id === null) refuse(whyNotFound(label));
  const path = fields.has("path") ? numbersIn(fields.get("path")) : undefined;
  const onArrival = ({ contents }: Subject): void => {
    if (!contents) return;
    resetSelection(contents, null, fields.get("as"));
    chooseView(fields.get("view") ?? viewsFor(contents)[0]!, contents, opening);
  };
  const target = { opening, id, path, isAsStored: fields.get("values") === "stored" };
  const outcome = await session.show(target, { isVisit: false, onArrival });
  if (outcome === "not read" && isCurrent()) {
    const cancelled = `Reading "${title}" was cancelled. Reload the page to try again.`;
    refuse(session.problem.peek() ?? cancelled);
  }
  const contents = session.subject.peek()?.contents;
  if (contents && isCurrent()) await restoreSelection(fields, contents);
}

async function inputNamedBy(fields: URLSearchParams): Promise<PageInput | null> {
  const known = inputs.get(history.state as string);
  if (known) return known;
  if (fields.has("paste")) return { kind: "text", text: fields.get("paste")! };
  if (fields.has("sample"))
    return SAMPLES.find(([title]) => title === fields.get("sample"))?.[2] ?? null;
  if (servedName === null || fields.has("start") || fields.has("open")) return null;
  return session.input.peek()?.kind === "served" ? session.input.peek() : session.servedInput();
}

async function withAddition(input: PageInput, id: string | null): Promise<PageInput> {
  if ((input.added?.id ?? null) === id) return input;
  return { ...input, added: id === null ? undefined : await keptAddition(id) };
}

const addressFields = (): URLSearchParams => new URLSearchParams(location.hash.slice(1));

async function enter(input: PageInput): Promise<void> {
  if (input === session.input.peek()) return;
  await new Promise((arrive, reject) => {
    session.open(input, { isVisit: false, arrive }).then(arrive, reject);
  });
  if (input !== session.input.peek()) {
    throw new Error("Opening the files was cancelled. Reload the page to try again.");
  }
}

/** Goes to the place in the address, within the input that `choose` gives. */
async function travel(choose: typeof inputNamedBy): Promise<void> {
  const [fields, own] = [addressFields(), {}];
  const isCurrent = (): boolean => journey.peek() === own;
  pending = null;
  journey.value = own;
  try {
    const named = await choose(fields);
    const input = named && (await withAddition(named, fields.get("added")));
    if (!isCurrent()) return;
    awaited.value = input ? null : fields.get("open") || null;
    if (input) await enter(input);
    else session.close({ isVisit: false });
    // An empty folder keeps the address until it has files.
    if (!isCurrent() || session.listing.peek()?.files.length === 0) return;
    if (input) await showPlace(fields, isCurrent);
    if (isCurrent()) journey.value = null;
  } catch (error) {
    if (isCurrent()) session.report(error);
  }
}

/** Goes to the place in the address, within these files. */
export const reopen = (input: PageInput): Promise<void> => travel(() => Promise.resolve(input));

/** Opens the user's files, at the place in the address if they are the ones that it awaits. */
export function openFiles(input: Extract<PageInput, { kind: "files" }>): void {
  const name = awaited.peek();
  const isAwaited = name !== null && input.files.some((file) => topOf(file) === name);
  batch(() => {
    awaited.value = null;
    if (isAwaited) void reopen(input);
    else session.open(input).catch(session.report);
  });
}

export function followAddress(): void {
  void travel(inputNamedBy);
  keepAddress();
  addEventListener("popstate", () => void travel(inputNamedBy));
}
