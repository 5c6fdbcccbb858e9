// @generated from src/ by `npm run build`. Do not edit.
import type { Handle } from "../wasm/host.js";
import type { Compile } from "../wasm/instance.js";

export interface Bindings {
  failedRow(): number;
  decode(bytes: Handle, size: number, isSequence: boolean, copy: boolean): number;
  parse(rows: import("../records/rows.js").RecordBytes, features: import("../examples/stored-spec.js").HostSpec[], featureLists: import("../examples/stored-spec.js").HostSpec[], isSequence: boolean, isClosed: boolean): Handle;
  survey(rows: import("../records/rows.js").RecordBytes, isSequence: boolean): import("../examples/survey.js").Sighting[];
  gather(rows: import("../records/rows.js").RecordBytes): import("../examples/whole-columns.js").WholeColumn[];
  convert(given: import("../base/check.js").Checked, dtype: number): import("../base/types.js").Tensor;
  encode(columns: import("../examples/values.js").HostValues[], rows: number, ends: Uint32Array | undefined): Uint8Array<ArrayBuffer>;
  encodeSequence(context: import("../examples/values.js").HostValues[], featureLists: { name: string; steps: import("../examples/values.js").HostValues[] }[]): Uint8Array<ArrayBuffer>;
}

declare const compile: Compile<Bindings>;
export default compile;
