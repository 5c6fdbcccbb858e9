// Keeps what is on show in the address and the history, and goes back to it from there.
import { batch, effect, signal } from "@preact/signals";
import {
  type Label,
  type PageInput,
  type PickedFile,
  type Subject,
  topOf,
} from "../display/types.js";
import { faultOf } from "../display/words.js";
import { keptAddition } from "./addition.js";
import {
  addressFields,
  currentHash,
  numbersIn,
  referenceFieldsIn,
  servedName,
  tensorNamedBy,
  toleranceIn,
} from "./address-fields.js";
import { engine } from "./engine.js";
import { type LostReference, type Reference, reference, tolerance } from "./reference.js";
import { SAMPLES } from "./samples.js";
import { applySlice, resetSelection } from "./selection.js";
import * as session from "./session.js";
import { chooseView } from "./view.js";

/** An address cannot hold picked files, so each entry of the history has their keys. */
type Keys = Partial<Record<"input" | "reference", string>>;

/** Inputs that are used in place of those that the address names. */
type Given = Partial<Record<keyof Keys, PageInput>>;

/** Browsers refuse changes of the address that come much faster. */
const WRITE_MS = 350;

/** The file that the address is about, if only the user can open it again. */
export const awaited = signal<string | null>(null);

/** The inputs that Back can return to, by their keys. */
const inputs = new Map<string | undefined, PageInput>();
const keys = new WeakMap<PageInput, string>();
/** While the page is on its way to an address, or has failed to get there, it leaves the address alone. */
const journey = signal<object | null>(null);

function keyFor(input: PageInput | null): string | undefined {
  // Served files come and go, so Back asks the server and not an old listing.
  if (!input || input.kind === "served") return undefined;
  if (!keys.has(input)) keys.set(input, `${performance.timeOrigin} ${inputs.size}`);
  inputs.set(keys.get(input), input);
  return keys.get(input);
}

let pending: (() => void) | null = null;
let written = -Infinity;

function flush(): void {
  if (pending) written = performance.now();
  pending?.();
  pending = null;
}

function keepAddress(): void {
  let visits = 0;
  addEventListener("beforeunload", flush);
  effect(() => {
    const url = location.pathname + location.search + currentHash();
    const [input, against] = [session.input.value, reference.value];
    const state: Keys = {
      input: keyFor(input),
      reference: keyFor(against?.subject ? against.input : null),
    };
    const isVisit = session.visits.value !== visits;
    visits = session.visits.value;
    if (isVisit) {
      flush();
      history.pushState(state, "", url);
      journey.value = null;
    } else if (!journey.value && (input || !awaited.value)) {
      const wait = written + WRITE_MS - performance.now();
      if (!pending && wait > 0) setTimeout(flush, wait);
      pending = () => history.replaceState(state, "", url);
      if (wait <= 0) flush();
    }
  });
}

async function ownInputNamedBy(fields: URLSearchParams, key?: string): Promise<PageInput | null> {
  if (inputs.has(key)) return inputs.get(key)!;
  if (fields.has("paste")) return { kind: "text", text: fields.get("paste")! };
  if (fields.has("sample"))
    return SAMPLES.find(([title]) => title === fields.get("sample"))?.[2] ?? null;
  if (servedName === null || fields.has("start") || fields.has("open")) return null;
  return session.input.peek()?.kind === "served" ? session.input.peek() : session.servedInput();
}

/** It is `null` for the start page, and for files that the user must pick again. */
async function inputNamedBy(fields: URLSearchParams, role: keyof Keys, given: Given) {
  const key = (history.state as Keys | null)?.[role];
  const input = given[role] ?? (await ownInputNamedBy(fields, key));
  const id = fields.get("added");
  if (!input || (input.added?.id ?? null) === id) return input;
  return { ...input, added: id === null ? undefined : await keptAddition(id) };
}

async function enter(input: PageInput): Promise<void> {
  if (input === session.input.peek()) return;
  await new Promise((arrive, reject) => {
    session.open(input, { isVisit: false, arrive }).then(arrive, reject);
  });
  if (input !== session.input.peek()) {
    throw new Error("Opening the files was cancelled. Reload the page to try again.");
  }
}

async function openingOf(input: PageInput): Promise<number> {
  const known = reference.peek();
  if (input === session.input.peek()) return session.opened.peek();
  if (known?.subject && known.input === input) return known.subject.target.opening;
  return session.openAside(input);
}

async function referenceIn(
  address: URLSearchParams,
  given: Given,
): Promise<Reference | LostReference | null> {
  const fields = referenceFieldsIn(address);
  if (!fields.has("tensor")) return null;
  const { label, part } = tensorNamedBy(fields);
  const lost = (why: string): LostReference => ({
    isKept: false,
    fields: Object.fromEntries(fields),
    message: `The reference "${label.title}" ${why}`,
    needsFiles: Boolean(fields.get("open")),
  });
  try {
    const from = fields.has("elsewhere")
      ? await inputNamedBy(fields, "reference", given)
      : session.input.peek();
    if (!from) {
      const file = fields.get("open");
      return lost(
        file
          ? `is in a file that you picked. Pick "${file}" again.`
          : "must be pasted and kept again.",
      );
    }
    const opening = await openingOf(from);
    const id = await engine.findLabel(opening, label);
    if (id === null) return lost(`of "${label.file}" is not among the files.`);
    const isKept = fields.has("kept");
    const read = await session.readReference({ opening, id, ...part }, { from, isKept });
    return read ?? lost("was not read, as that was cancelled. Reload the page to try again.");
  } catch (error) {
    return lost(`cannot be read: ${faultOf(error).message}`);
  }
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
  if (file === "") return `The address names "${title}", but not its file.`;
  return files.some(({ key }) => key === file)
    ? `The address names "${title}", which is not in "${file}".`
    : `The address names "${title}" of "${file}", which is not among these files.`;
}

function showOverviewIn(fields: URLSearchParams): void {
  const [listing, wanted] = [session.listing.peek()!, fields.get("overview")];
  session.options.value = Object.fromEntries(
    session.OPTION_NAMES.map((name) => [name, fields.get(name) ?? ""]),
  );
  if (wanted === null) return session.showFirst(listing);
  const name = listing.overviews.find((name) => name === wanted);
  if (!name) refuse(`The address names the overview "${wanted}", which these files do not have.`);
  session.showOverview(name, { isVisit: false });
}

/** `onArrival` makes further changes in the same drawing of the page. */
async function showTensorIn(
  fields: URLSearchParams,
  { isCurrent, onArrival }: { isCurrent: () => boolean; onArrival: () => void },
): Promise<void> {
  const opening = session.opened.peek();
  const { label, part } = tensorNamedBy(fields);
  const id = await engine.findLabel(opening, label);
  if (!isCurrent()) return;
  if (id === null) refuse(whyNotFound(label));
  const arrive = ({ contents }: Subject): void => {
    onArrival();
    if (!contents) return;
    resetSelection(contents, null, fields.get("as"));
    chooseView(fields.get("view"), contents, opening);
  };
  const target = { opening, id, ...part };
  const outcome = await session.show(target, { isVisit: false, onArrival: arrive });
  if (outcome === "not read" && isCurrent()) {
    const cancelled = `Reading "${label.title}" was cancelled. Reload the page to try again.`;
    refuse(session.problem.peek() ?? cancelled);
  }
  const [shape, slice] = [session.subject.peek()?.contents?.shape, fields.get("slice")];
  const typed = shape && slice !== null && (await engine.readSlice(slice, shape).catch(() => null));
  if (typed && isCurrent())
    applySlice(typed, numbersIn(fields.get("at")), numbersIn(fields.get("axes")));
}

/** Shows what the address says, and nothing that is left over from what was on show. */
async function travel(given: Given = {}): Promise<void> {
  const [fields, own] = [addressFields(), {}];
  const isCurrent = (): boolean => journey.peek() === own;
  pending = null;
  journey.value = own;
  try {
    const input = await inputNamedBy(fields, "input", given);
    if (!isCurrent()) return;
    awaited.value = input ? null : fields.get("open") || null;
    if (input) await enter(input);
    else session.close({ isVisit: false });
    // An empty folder keeps the address until it has files.
    if (!isCurrent() || session.listing.peek()?.files.length === 0) return;
    const against = awaited.peek() ? null : await referenceIn(fields, given);
    if (!isCurrent()) return;
    const onArrival = (): void => {
      reference.value = against;
      tolerance.value = toleranceIn(fields);
    };
    if (input) session.search.value = fields.get("search") ?? "";
    if (input && fields.has("tensor")) await showTensorIn(fields, { isCurrent, onArrival });
    else
      batch(() => {
        if (input) showOverviewIn(fields);
        onArrival();
      });
    if (isCurrent()) journey.value = null;
  } catch (error) {
    if (isCurrent()) session.report(error);
  }
}

/** Goes to the place in the address, within these files. */
export function reopen(input: PageInput): Promise<void> {
  flush();
  return travel({ input });
}

/** Goes to the overview in the address, if that was missing when the page came to it and is there now. */
export async function catchUp(): Promise<void> {
  const wanted = addressFields().get("overview");
  if (journey.peek() && session.listing.peek()?.overviews.some((name) => name === wanted))
    await travel();
}

/** Looks for a lost reference in files that the user has picked again. */
export function reopenReference(files: PickedFile[]): void {
  flush();
  void travel({ reference: { kind: "files", files } });
}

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
  void travel();
  keepAddress();
  addEventListener("popstate", () => void travel());
}
