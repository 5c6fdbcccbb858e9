// @generated from src/ by `npm run build`. Do not edit.
import type { Handle } from "../wasm/host.js";
import type { Compile } from "../wasm/instance.js";

export interface Bindings {
  surveyLines(lines: Uint8Array, known: import("../examples/line-converter.js").LineFeature[]): import("../examples/line-converter.js").SurveyedLines;
  convertLines(lines: Uint8Array, known: import("../examples/line-converter.js").LineFeature[]): import("../examples/line-converter.js").ConvertedLines;
  printRecords(rows: import("../records/rows.js").RecordBytes): string;
  printCells(column: import("../examples/values.js").HostValues, isList: boolean): string;
  addToTally(saved: Handle, size: number, column: import("../examples/values.js").HostValues): Handle;
  statsOfTally(saved: Handle, size: number, bins: number): import("../ops/values.js").Stats;
  commonestOfTally(saved: Handle, size: number, most: number): { value: string | Uint8Array; count: number }[];
  rangeOfTensors(column: import("../examples/values.js").HostValues): import("../examples/recognise.js").TensorRange | null;
}

declare const compile: Compile<Bindings>;
export default compile;
