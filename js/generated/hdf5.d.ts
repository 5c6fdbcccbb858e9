// @generated from src/ by `npm run build`. Do not edit.
import type { Handle } from "../wasm/host.js";
import type { Compile } from "../wasm/instance.js";

export interface Bindings {
  listObjects(loaded: import("../files/formats/hdf5/stored.js").LoadedPages): import("../files/formats/hdf5/stored.js").Attempt<import("../files/formats/hdf5/stored.js").StoredObject[]>;
  listChunks(loaded: import("../files/formats/hdf5/stored.js").LoadedPages, address: number): import("../files/formats/hdf5/stored.js").Attempt<import("../files/formats/hdf5/stored.js").StoredChunk[]>;
  readStrings(loaded: import("../files/formats/hdf5/stored.js").LoadedPages, address: number, bytes: Handle, size: number): import("../files/formats/hdf5/stored.js").Attempt<Uint8Array[]>;
  undoFilter(filter: number, bytes: Handle, size: number, elementSize: number, maxSize: number): Handle;
  placeChunk(chunk: Handle, chunkBox: import("../files/formats/hdf5/stored.js").Box, part: Handle, partBox: import("../files/formats/hdf5/stored.js").Box, elementSize: number): void;
  swapBytes(bytes: Handle, size: number, width: number): Handle;
}

declare const compile: Compile<Bindings>;
export default compile;
