// The library's rules that the page needs, and that the package does not export.
export { placeOf } from "../../dist/files/listing/rows.js";
export { Inventory } from "../../dist/io/inventory.js";
export { isLogFile } from "../../dist/io/names.js";
export { isConstant } from "../../dist/models/constants.js";
export { originals } from "../../dist/files/listing/names.js";
export { listInputs } from "../../dist/io/inputs.js";
export { isCompanion } from "../../dist/io/names.js";
export { mediaFormatOf } from "../../dist/io/magic.js";
export { Session } from "../../dist/io/session.js";
export { DataStream } from "../../dist/io/stream.js";
export { type Stamp, Version } from "../../dist/io/version.js";
export { ZipWriter } from "../../dist/io/zip-writer.js";
export { readSplits } from "../../dist/records/splits.js";
export { scanInput } from "../../dist/records/scan.js";
export { type Found, type Position, Scanner } from "../../dist/records/scanner.js";
export { tfjsFilesOf } from "../../dist/keras-to-tfjs/files.js";
export { convertKeras, isKerasModel } from "../../dist/keras-to-tfjs/index.js";
