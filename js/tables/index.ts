// What the command does with whole data sets. The package does not export it.
export { sampleOf } from "../examples/infer.js";
export { toJsonLines } from "../examples/json.js";
export { ColumnChoice } from "./column-choice.js";
export { readWholeColumn } from "./column.js";
export { recordsOf, recordSourceOf, type RecordSource } from "./record-source.js";
export { Table } from "./table.js";
export { encodeTable, type TableFormat } from "./table-formats.js";
