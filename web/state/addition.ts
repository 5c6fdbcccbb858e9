// The second model of a comparison. No page can open a picked file again by itself, so a copy is kept
// in the browser's storage for a reload. All tabs share that storage, and it holds the latest few models.
import { type Addition, type Listing, type PickedFile, topOf } from "../display/types.js";
import { engine, runTask } from "./engine.js";
import { input, open, setOptions, showOverview } from "./session.js";

const STORE = "addition";
const MAX_MODEL_BYTES = 1 << 28;
const MAX_KEPT = { models: 16, bytes: 1 << 30 };

/** The models that were added in this tab. Back finds these even if they are too large to be stored. */
const added = new Map<string, Addition>();

const settled = <T>(request: IDBRequest<T>): Promise<T> =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(new Error(request.error?.message));
  });

async function storeFor(mode: IDBTransactionMode): Promise<IDBObjectStore> {
  const request = indexedDB.open("tensorproto");
  request.onupgradeneeded = () => request.result.createObjectStore(STORE);
  return (await settled(request)).transaction(STORE, mode).objectStore(STORE);
}

const sizeOf = (files: PickedFile[]): number => files.reduce((sum, { blob }) => sum + blob.size, 0);

async function keep({ id, files }: Addition): Promise<void> {
  if (sizeOf(files) > MAX_MODEL_BYTES) return;
  const store = await storeFor("readwrite");
  store.put(files, id);
  // An id is a time, so the oldest model comes first.
  const ids = await settled(store.getAllKeys());
  const models = await settled(store.getAll() as IDBRequest<PickedFile[][]>);
  while (models.length > MAX_KEPT.models || sizeOf(models.flat()) > MAX_KEPT.bytes) {
    models.shift();
    store.delete(ids.shift()!);
  }
}

/** Without a copy, as in a browser that forbids storage, the page says that the model is missing. */
export async function keptAddition(id: string): Promise<Addition | undefined> {
  if (added.has(id)) return added.get(id);
  const files = await storeFor("readonly")
    .then((store) => settled(store.get(id) as IDBRequest<PickedFile[] | undefined>))
    .catch(() => undefined);
  return files && { id, files };
}

/** Compares `model` with these files, in place of any earlier ones. Files without weights change nothing. */
export async function addModel(picked: PickedFile[], model: string): Promise<void> {
  const now = input.peek()!;
  const isChecked = await runTask("Opening", () => engine.checkModel(picked).then(() => true));
  if (!isChecked || now !== input.peek()) return;
  const taken = new Set(now.kind === "text" ? [] : now.files.map(topOf));
  const folder = picked.some((file) => taken.has(topOf(file))) ? "added/" : "";
  const files = picked.map((file) => ({ ...file, name: folder + file.name }));
  const addition = { id: Date.now().toString(36), files };
  added.set(addition.id, addition);
  keep(addition).catch(() => undefined);
  const arrive = (listing: Listing): void => {
    const other = listing.files.findLast((file) => file.isAdded && file.overview === "Weights");
    setOptions({ model, against: other?.key, tab: "Differences" });
    showOverview("Weights", { isVisit: false });
  };
  await open({ ...now, added: addition }, { arrive });
}
