// @generated from src/ by `npm run build`. Do not edit.
import type { Handle } from "../wasm/host.js";

export interface Bindings {
  surveyLines(lines: import("../records/arguments.js").Sent<import("../generated/bindings/lines/lines.js").SentLines>): import("../examples/line-converter.js").SurveyedLines;
  convertLines(lines: import("../records/arguments.js").Sent<import("../generated/bindings/lines/lines.js").SentLines>): import("../examples/line-converter.js").ConvertedLines;
  printRecords(rows: import("../records/arguments.js").Sent<import("../generated/bindings/bridge/arguments.js").SentRows>): string;
  printCells(column: import("../records/arguments.js").Sent<import("../generated/bindings/bridge/example-arguments.js").SentValues>, isList: boolean): string;
  addToTally(saved: Handle, size: number, column: import("../records/arguments.js").Sent<import("../generated/bindings/bridge/example-arguments.js").SentValues>): Handle;
  statsOfTally(saved: Handle, size: number, bins: number): import("../ops/values.js").Stats;
  commonestOfTally(saved: Handle, size: number, most: number): { value: string | Uint8Array; count: number }[];
  rangeOfTensors(column: import("../records/arguments.js").Sent<import("../generated/bindings/bridge/example-arguments.js").SentValues>): import("../examples/recognise.js").TensorRange | null;
}

export default function instantiate(settings: object): Bindings;
