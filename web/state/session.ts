// What is open and on show, and the actions that change it.
import { batch, effect, signal } from "@preact/signals";
import { proxy } from "comlink";
import type {
  FileSummary,
  PageInput,
  Listing,
  OverviewName,
  ServedFile,
  Subject,
  TensorAddress,
} from "../display/types.js";
import { faultOf } from "../display/words.js";
import type { Resumption } from "../worker/catalog.js";
import { cancelTask, engine, runTask, type Task } from "./engine.js";
import { type Reference, reference } from "./reference.js";
import { resetSelection } from "./selection.js";
import { resetView, view } from "./view.js";

/** What the user can choose in the overviews, in the order in which the address has it. */
export const OPTION_NAMES = [
  ...(["tab", "page", "model", "against", "sort", "optimizer", "pair"] as const),
  ...(["set", "record", "features"] as const),
  ...(["smoothing", "scale", "repeats", "only", "except", "columns", "rank"] as const),
];
export type OptionName = (typeof OPTION_NAMES)[number];
export type Options = Partial<Record<OptionName, string>>;

export const input = signal<PageInput | null>(null);
export const listing = signal<Listing | null>(null);
/** The number of the input that is open. Components that hold state about one are keyed by it. */
export const opened = signal(0);
/** The tensor that was last asked for, which may still be loading. */
export const chosen = signal<TensorAddress | null>(null);
export const subject = signal<Subject | null>(null);
/** The tensor that was on show before this one. */
export const cameFrom = signal<TensorAddress | null>(null);
/** What is shown while no tensor is. */
export const overview = signal<OverviewName | null>(null);
export const search = signal("");
export const options = signal<Options>({});
/** The tensor that is being read to become the reference. */
const candidate = signal<TensorAddress | null>(null);
/** A failure that belongs to no tensor. */
export const problem = signal<string | null>(null);
/** Counts the moves that Back undoes. */
export const visits = signal(0);

let openings = 0;

export const report = (error: unknown): void => void (problem.value = faultOf(error).message);

export const targetOf = (id: number): TensorAddress => ({ opening: opened.peek(), id });

export const option = (name: OptionName): string | undefined => options.value[name] || undefined;

/** Each item of a list ends in a line break, and an empty list is only that. */
export const textOfList = (items: string[]): string => `${items.join("\n")}\n`;

export const listOption = (name: OptionName): string[] | undefined =>
  option(name)?.split("\n").filter(Boolean);

/** An empty text puts an option back to its default. */
export function setOptions(changes: Options): void {
  options.value = { ...options.peek(), ...changes };
}

/** Another tab starts at its first page. */
export const chooseTab = (tab: string): void => setOptions({ tab, page: "" });

export interface NumberedFile extends FileSummary {
  /** Its position among all the files. */
  index: number;
}

export const filesOf = (name: OverviewName): NumberedFile[] =>
  listing
    .value!.files.map((file, index) => ({ ...file, index }))
    .filter(({ overview }) => overview === name);

/** The file that an option names: `null` if there is no such file, and undefined if it names none. */
export function fileNamedBy(
  name: OptionName,
  among: NumberedFile[],
): NumberedFile | null | undefined {
  const wanted = option(name);
  if (wanted === undefined) return undefined;
  return among.find(({ key }) => key === wanted) ?? null;
}

function retain(): void {
  const targets = [
    chosen.value,
    subject.value?.target,
    candidate.value,
    reference.value?.subject?.target,
  ];
  void engine.retain(
    opened.value,
    targets.filter((target) => !!target),
  );
}
effect(retain);

/** It gives `undefined` if the user cancels. */
function load(target: TensorAddress): Promise<Subject | undefined> {
  // Within a batch, the effect would tell the worker too late.
  retain();
  return runTask("Reading", () => engine.load(target));
}

interface Move {
  /** Whether Back should return to where it started. */
  isVisit?: boolean;
  /** Makes the changes that go with it, in the same drawing of the page. */
  onArrival?: (subject: Subject) => void;
}

function dropPassingReference(): void {
  if (!reference.peek()?.isKept) reference.value = null;
  candidate.value = null;
}

/** What was on show stays so until the tensor is read, and after that has failed or is cancelled. */
export async function show(
  wanted: TensorAddress,
  { isVisit = true, onArrival }: Move = {},
): Promise<"shown" | "not read" | "overtaken"> {
  // A copy of its own tells this call from a later one for the same tensor.
  const target = { ...wanted };
  chosen.value = target;
  const isLatest = (): boolean => chosen.peek() === target;
  const loaded = await load(target).catch((error: unknown) => {
    if (isLatest()) report(error);
  });
  if (!isLatest()) return "overtaken";
  const previous = subject.peek();
  if (!loaded) {
    chosen.value = previous?.target ?? null;
    return "not read";
  }
  batch(() => {
    dropPassingReference();
    if (loaded.contents) {
      resetSelection(loaded.contents, previous?.contents ?? null);
      resetView(loaded.contents, target.opening, reference.peek()?.subject?.contents);
    }
    cameFrom.value = previous?.target ?? null;
    subject.value = loaded;
    problem.value = null;
    if (isVisit) visits.value++;
    onArrival?.(loaded);
  });
  return "shown";
}

export function showOverview(name: OverviewName | null, { isVisit = true } = {}): void {
  batch(() => {
    cameFrom.value = subject.peek()?.target ?? null;
    subject.value = chosen.value = problem.value = null;
    overview.value = name;
    dropPassingReference();
    if (isVisit) visits.value++;
  });
}

/**
 * Reads a tensor that is to become the reference, which the worker then holds until the next move.
 * It gives `undefined` if the user cancels or moves on.
 */
export async function readReference(
  wanted: TensorAddress,
  { from = input.peek()!, isKept = false } = {},
): Promise<Reference | undefined> {
  const target = { ...wanted };
  candidate.value = target;
  const isLatest = (): boolean => candidate.peek() === target;
  const loaded = await load(target).catch((error: unknown) => {
    if (isLatest()) throw error;
  });
  if (!loaded || !isLatest()) return undefined;
  if (loaded.fault) throw new Error(loaded.fault.message);
  return { subject: loaded, input: from, isKept };
}

/** Changes what the tensor on show is compared with, in a step that Back undoes. */
export function setReference(next: Reference | null): void {
  batch(() => {
    reference.value = next;
    candidate.value = null;
    visits.value++;
  });
}

/** Shows a tensor against another. Neither the view nor the reference holds for the next tensor. */
export async function showComparison(own: TensorAddress, other: TensorAddress): Promise<void> {
  const against = await readReference(other);
  if (!against) return;
  const onArrival = ({ contents }: Subject): void => {
    reference.value = against;
    if (contents) view.value = "Compare";
  };
  await show(own, { onArrival });
}

function replaceInput(next: PageInput | null, opening: number, isVisit: boolean): void {
  batch(() => {
    input.value = next;
    opened.value = opening;
    listing.value = null;
    search.value = "";
    options.value = {};
    showOverview(null, { isVisit });
    cameFrom.value = null;
  });
}

export const close = ({ isVisit = true } = {}): void => replaceInput(null, ++openings, isVisit);

/** Shows the progress of a listing, and gives `onListing` each report of it. */
function list(
  opening: number,
  source: PageInput,
  onListing: (listing: Listing) => void,
  resumption?: Resumption,
): Promise<void> {
  return runTask(
    "Opening",
    (progress) => {
      const update = (latest: Listing): void => {
        progress("Listing", latest.progress);
        onListing(latest);
      };
      return engine.open(opening, source, proxy(update), resumption);
    },
    () => {
      // A worker that is stuck never reports the stop, and the next one must not list on.
      const known = listing.peek();
      if (opening === opened.peek() && known?.state === "listing")
        listing.value = { ...known, state: "stopped" };
      return engine.stopListing(opening);
    },
  );
}

/** Lists an input beside the open one, for a reference that lies in it. It gives that input's number. */
export async function openAside(source: PageInput): Promise<number> {
  const opening = ++openings;
  await new Promise<unknown>((resolve, reject) => {
    list(opening, source, resolve).then(resolve, reject);
  });
  return opening;
}

export function showFirst({ first }: Listing): void {
  if (typeof first === "number") void show(targetOf(first), { isVisit: false });
  else showOverview(first, { isVisit: false });
}

/**
 * It rejects, and leaves what was open, if the input cannot even be fetched or parsed. `arrive`
 * chooses what to show, unless the user does so sooner.
 */
export async function open(
  next: PageInput,
  { isVisit = true, arrive = showFirst } = {},
): Promise<void> {
  const opening = ++openings;
  let hasArrived = false;
  problem.value = null;
  const onListing = (latest: Listing): void => {
    if (opening < opened.peek()) return;
    batch(() => {
      if (opening > opened.peek()) replaceInput(next, opening, isVisit);
      listing.value = latest;
      if (latest.first === null && latest.state === "listing") return;
      const isBlank = !chosen.peek() && !overview.peek();
      if (isBlank && !hasArrived) arrive(latest);
      // A log that was still empty when it was opened has something to show by now.
      else if (isBlank && latest.hasGrown && !problem.peek()) showFirst(latest);
      hasArrived = true;
    });
  };
  await list(opening, next, onListing).catch((error: unknown) => {
    if (opening === openings) throw error;
  });
}

/** The files of `tensorproto view`, as they are now. */
export async function servedInput(): Promise<Extract<PageInput, { kind: "served" }>> {
  const response = await fetch("files.json").catch(() => null);
  if (!response?.ok) throw new Error("The server does not list the files. Has it been stopped?");
  const files = (await response.json()) as ServedFile[];
  return {
    kind: "served",
    files: files.map((file) => ({ ...file, url: new URL(file.url, response.url).href })),
  };
}

/** Brings a new worker to where the old one was, while the page stays as it is. */
function resume(): void {
  const [source, known, opening] = [input.peek(), listing.peek(), opened.peek()];
  // A log that has grown would be listed in another order. The address leads back to the place.
  if (known?.hasGrown) return location.reload();
  const kept = reference.peek();
  retain();
  if (kept?.subject && kept.subject.target.opening !== opening) {
    const { target } = kept.subject;
    const resumption = { count: target.id + 1, stops: true };
    list(target.opening, kept.input, () => undefined, resumption).catch(report);
  }
  // The number stays, so that an input which the user has chosen since the cancel still opens.
  if (!source || !known?.count) return replaceInput(null, opening, false);
  const onListing = (latest: Listing): void => {
    if (opening === opened.peek()) listing.value = latest;
  };
  const resumption = { count: known.count, stops: known.state === "stopped" };
  list(opening, source, onListing, resumption).catch(report);
}

export const cancel = (task: Task): Promise<void> => cancelTask(task, resume);
