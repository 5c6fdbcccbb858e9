export type { ReadRecordsOptions } from "./data-set.js";
export { readRecords } from "./read.js";
export { createRecordWriter, writeRecords } from "./writer.js";
export type { RecordWriter, RecordWriterOptions } from "./writer.js";
