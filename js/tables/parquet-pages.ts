// The pages of one column in one row group. The library decodes each page, and this file checks
// what it does not: the checksums, and the places in a dictionary.
import type { ColumnMetaData, Compressors, PageHeader } from "hyparquet";
import { parquetHeader } from "hyparquet/src/column.js";
import { DEFAULT_PARSERS } from "hyparquet/src/convert.js";
import { decompressPage, readDataPage, readDataPageV2 } from "hyparquet/src/datapage.js";
import { readPlain } from "hyparquet/src/plain.js";
import { compressors } from "hyparquet-compressors";
import { TensorProtoError } from "../base/errors.js";
import { requireNode } from "../io/node.js";
import type { ParquetColumn } from "./parquet-columns.js";

export interface Page {
  /** How many places the page has: values, nulls and empty lists. */
  size: number;
  /** For each place, how much of the column's path is there. It is empty if all have a value. */
  definitionLevels: readonly number[];
  /** For each place, 0 if it starts a row. It is empty if the column is no list. */
  repetitionLevels: readonly number[];
  /** As they are stored, without the nulls. */
  values: ArrayLike<unknown>;
}

type Decoder = Parameters<typeof readDataPage>[2];

const viewOf = ({ buffer, byteOffset, length }: Uint8Array): DataView =>
  new DataView(buffer, byteOffset, length);

/** Spark stores no bytes at all for a page without values, which no decompressor accepts. */
const DECOMPRESSORS: Compressors = Object.fromEntries(
  Object.entries(compressors).map(([codec, decompress]) => [
    codec,
    (bytes: Uint8Array, size: number) => (size === 0 ? new Uint8Array(0) : decompress(bytes, size)),
  ]),
);

function verify({ crc }: PageHeader, stored: Uint8Array): void {
  if (crc === undefined) return;
  if (requireNode().getBuiltinModule("node:zlib").crc32(stored) === crc >>> 0) return;
  throw new TensorProtoError("CHECKSUM_MISMATCH", "a page does not match its checksum");
}

const inflated = (header: PageHeader, stored: Uint8Array, { codec }: Decoder): Uint8Array =>
  decompressPage(stored, header.uncompressed_page_size, codec, DECOMPRESSORS);

function decodeDataPage(header: PageHeader, stored: Uint8Array, decoder: Decoder) {
  const { data_page_header: first, data_page_header_v2: second } = header;
  if (second) {
    // A page of nulls may lack even the bytes with which its encoding starts.
    const encoding = second.num_nulls === second.num_values ? "PLAIN" : second.encoding;
    const page = { ...header, data_page_header_v2: { ...second, encoding } };
    return readDataPageV2(stored, page, decoder);
  }
  if (!first) throw new Error("a page has no header");
  const hasLevels = decoder.schemaPath.some(
    ({ element }, depth) => depth > 0 && element.repetition_type !== "REQUIRED",
  );
  if (hasLevels && first.definition_level_encoding === "BIT_PACKED") {
    const message = "its nulls are in the obsolete encoding BIT_PACKED; write the file anew";
    throw new TensorProtoError("UNSUPPORTED", message);
  }
  return readDataPage(inflated(header, stored, decoder), first, decoder);
}

function lookUp(places: ArrayLike<unknown>, dictionary: ArrayLike<unknown>): unknown[] {
  const values = new Array<unknown>(places.length);
  for (let i = 0; i < values.length; i++) {
    values[i] = dictionary[places[i] as number];
    if (values[i] === undefined) throw new Error("a value lies outside its dictionary");
  }
  return values;
}

/** `chunk` holds the bytes of the column in one row group. The library's errors are plain ones. */
export function* pagesOf(
  chunk: Uint8Array,
  { element, schemaPath }: ParquetColumn,
  { type, codec, path_in_schema: pathInSchema, num_values: places }: ColumnMetaData,
): Generator<Page> {
  const decoder: Decoder = {
    type,
    codec,
    element,
    schemaPath,
    pathInSchema,
    parsers: DEFAULT_PARSERS,
    compressors: DECOMPRESSORS,
  };
  const reader = { view: viewOf(chunk), offset: 0 };
  let dictionary: ArrayLike<unknown> = [];
  for (let left = Number(places); left > 0;) {
    const header = parquetHeader(reader);
    const stored = chunk.subarray(reader.offset, (reader.offset += header.compressed_page_size));
    if (stored.length !== header.compressed_page_size) throw new Error("a page is cut short");
    verify(header, stored);
    if (header.dictionary_page_header) {
      const page = { view: viewOf(inflated(header, stored, decoder)), offset: 0 };
      const count = header.dictionary_page_header.num_values;
      dictionary = readPlain(page, type, count, element.type_length);
      continue;
    }
    const { num_values: size = 0, encoding = "" } =
      header.data_page_header ?? header.data_page_header_v2 ?? {};
    if (size === 0) continue;
    if (!(size > 0 && size <= left)) throw new Error("a page has more values than its column");
    left -= size;
    // DuckDB works out the differences of uint32 in 64 bits, of which the library would keep too
    // few. Decoding in 64 bits and keeping the low half is right for every writer.
    const isWidened = type === "INT32" && encoding === "DELTA_BINARY_PACKED";
    const page = decodeDataPage(
      header,
      stored,
      isWidened ? { ...decoder, type: "INT64" } : decoder,
    );
    let values: ArrayLike<unknown> = page.dataPage;
    if (encoding.endsWith("_DICTIONARY")) values = lookUp(values, dictionary);
    if (isWidened) values = Array.from(values, (wide) => Number(BigInt.asIntN(32, wide as bigint)));
    const { definitionLevels = [], repetitionLevels } = page;
    yield { size, definitionLevels, repetitionLevels, values };
  }
}
