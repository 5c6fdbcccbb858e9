// The second model of a comparison. No page can open a picked file again by itself, so a copy is kept
// in the browser's storage for a reload. There is only ever one copy.
import { type Addition, type Listing, type PickedFile, topOf } from "../display/types.js";
import { input, open, report, setOptions, showOverview } from "./session.js";

const STORE = "addition";
const MAX_KEPT_BYTES = 1 << 28;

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

async function keep({ id, files }: Addition): Promise<void> {
  const store = await storeFor("readwrite");
  store.clear();
  if (files.reduce((sum, { blob }) => sum + blob.size, 0) <= MAX_KEPT_BYTES) store.put(files, id);
}

/** Without a copy, as in a browser that forbids storage, the page says that the model is missing. */
export async function keptAddition(id: string): Promise<Addition | undefined> {
  const files = await storeFor("readonly")
    .then((store) => settled(store.get(id) as IDBRequest<PickedFile[] | undefined>))
    .catch(() => undefined);
  return files && { id, files };
}

/** Compares `model` with these files, in place of any that were added before. */
export function addModel(picked: PickedFile[], model: string): void {
  const now = input.peek()!;
  const taken = new Set(now.kind === "text" ? [] : now.files.map(topOf));
  const folder = picked.some((file) => taken.has(topOf(file))) ? "added/" : "";
  const files = picked.map((file) => ({ ...file, name: folder + file.name }));
  const added = { id: Date.now().toString(36), files };
  keep(added).catch(() => undefined);
  const arrive = (listing: Listing): void => {
    const other = listing.files.findLast((file) => file.isAdded && file.overview === "Weights");
    setOptions({ model, against: other?.key ?? "", tab: other ? "Differences" : "" });
    showOverview("Weights", { isVisit: false });
    if (!other) report(`No weights were found in "${topOf(picked[0]!)}".`);
  };
  open({ ...now, added }, { arrive }).catch(report);
}
