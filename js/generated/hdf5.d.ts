// @generated from src/ by `npm run build`. Do not edit.
import type { Handle } from "../runtime/host.js";

export interface Bindings {
  listObjects(loaded: LoadedPages): Attempt<StoredObject[]>;
  listChunks(loaded: LoadedPages, address: number): Attempt<StoredChunk[]>;
  readStrings(loaded: LoadedPages, address: number, bytes: Handle, size: number): Attempt<Uint8Array[]>;
  undoFilter(filter: number, bytes: Handle, size: number, elementSize: number, maxSize: number): Handle;
  placeChunk(chunk: Handle, chunkBox: Box, part: Handle, partBox: Box, elementSize: number): void;
  swapBytes(bytes: Handle, size: number, width: number): Handle;
}

export default function instantiate(settings: object): Bindings;
