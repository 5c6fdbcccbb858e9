// A table as a Parquet file. Only the command loads this, and only to write one.
import type { ColumnChunk, ColumnMetaData, RowGroup, SchemaElement } from "hyparquet";
import { parquetHeader } from "hyparquet/src/column.js";
import { ByteWriter } from "hyparquet-writer";
import { writeColumn } from "hyparquet-writer/src/column.js";
import { writePageHeader } from "hyparquet-writer/src/datapage.js";
import { writeRleBitPackedHybrid } from "hyparquet-writer/src/encoding.js";
import { writeMetadata } from "hyparquet-writer/src/metadata.js";
import { snappyCompress } from "hyparquet-writer/src/snappy.js";
import { unpack } from "../examples/values.js";
import type { WholeColumn } from "../examples/whole-columns.js";
import type { TableBatch, TableColumn } from "./table.js";

/** A row group ends once it has this many values or rows, or this many bytes. */
const GROUP_VALUES = 1 << 20;
const GROUP_BYTES = 32 << 20;
const TYPES = { int64: "INT64", float32: "FLOAT", string: "BYTE_ARRAY" } as const;
const MAGIC = new TextEncoder().encode("PAR1");

/** The definition levels of a list. A null is 0, and a value that is in no list is 1. */
const [EMPTY_LIST, ITEM] = [1, 3];

const utf8 = new TextDecoder("utf-8", { ignoreBOM: true });

function schemaOf({ name, dtype, isList, isText }: TableColumn): SchemaElement[] {
  const leaf: SchemaElement = { name, type: TYPES[dtype], repetition_type: "OPTIONAL" };
  if (isText) leaf.converted_type = "UTF8";
  if (!isList) return [leaf];
  return [
    { name, repetition_type: "OPTIONAL", converted_type: "LIST", num_children: 1 },
    { name: "list", repetition_type: "REPEATED", num_children: 1 },
    { ...leaf, name: "element" },
  ];
}

/** A column of one batch, with the row of its group at which that batch starts. */
type Part = WholeColumn & { firstRow: number };

function valuesOf(parts: Part[], { isText }: TableColumn): unknown[] {
  const values: unknown[] = [];
  for (const { data, offsets } of parts) {
    for (const value of offsets ? unpack(data as Uint8Array, offsets) : data) {
      values.push(isText ? utf8.decode(value as Uint8Array) : value);
    }
  }
  return values;
}

/** Parquet's two levels for each place of a column: each value, null and empty list. */
function levelsOf(parts: Part[], { isList }: TableColumn, rows: number) {
  const most = parts.reduce((places, { rowSplits }) => places + (rowSplits.at(-1) as number), rows);
  const definition = new Uint8Array(most);
  const repetition = new Uint8Array(isList ? most : 0);
  // Each item of a list but its first moves the later rows on by one place.
  let shift = 0;
  for (const { firstRow, records, rowSplits } of parts) {
    records.forEach((record, row) => {
      const place = firstRow + record + shift;
      const length = (rowSplits[row + 1] as number) - (rowSplits[row] as number);
      definition[place] = !isList ? 1 : length === 0 ? EMPTY_LIST : ITEM;
      if (length < 2) return;
      definition.fill(ITEM, place + 1, place + length);
      repetition.fill(1, place + 1, place + length);
      shift += length - 1;
    });
  }
  const places = rows + shift;
  return { definition: definition.subarray(0, places), repetition: repetition.subarray(0, places) };
}

/** The library's dictionary, statistics and one page for some values that have no null among them. */
function encodeValues(values: unknown[], column: TableColumn) {
  const writer = new ByteWriter();
  const element = { ...schemaOf(column).at(-1), repetition_type: "REQUIRED" } as SchemaElement;
  const { chunk } = writeColumn({
    writer,
    column: {
      columnName: column.name,
      element,
      schemaPath: [{ name: "root" }, element],
      codec: "SNAPPY",
      compressors: { SNAPPY: snappyCompress },
      stats: true,
      pageSize: 0,
      columnIndex: false,
      offsetIndex: false,
      // The library's dictionary would take 0 and -0 for one value.
      encoding: column.dtype === "float32" || values.length === 0 ? "PLAIN" : undefined,
    },
    pageData: { values, definitionLevels: [], repetitionLevels: [], maxDefinitionLevel: 0 },
  });
  return { bytes: writer.getBytes(), metadata: chunk.meta_data as ColumnMetaData };
}

/**
 * Writes one column of a row group. The library spends as long on a null as on a value, so it gets
 * only the values, and the levels that say where the nulls are go in front of its page.
 */
function writeChunk(
  file: ByteWriter,
  parts: Part[],
  column: TableColumn,
  rows: number,
): ColumnChunk {
  const values = valuesOf(parts, column);
  const { bytes, metadata } = encodeValues(values, column);
  const pageStart = Number(metadata.data_page_offset);
  const page = { view: new DataView(bytes.buffer, bytes.byteOffset), offset: pageStart };
  const header = parquetHeader(page);

  const { definition, repetition } = levelsOf(parts, column, rows);
  const levels = new ByteWriter();
  const repetitionBytes = writeRleBitPackedHybrid(levels, repetition, 1);
  const definitionBytes = writeRleBitPackedHybrid(levels, definition, column.isList ? 2 : 1);
  const nulls = definition.length - values.length;

  const start = BigInt(file.offset);
  file.appendBytes(bytes.subarray(0, pageStart));
  writePageHeader(file, {
    type: "DATA_PAGE_V2",
    uncompressed_page_size: header.uncompressed_page_size + levels.offset,
    compressed_page_size: header.compressed_page_size + levels.offset,
    data_page_header_v2: {
      ...(header.data_page_header_v2 as NonNullable<typeof header.data_page_header_v2>),
      num_values: definition.length,
      num_nulls: nulls,
      num_rows: rows,
      repetition_levels_byte_length: repetitionBytes,
      definition_levels_byte_length: definitionBytes,
    },
  });
  file.appendBytes(levels.getBytes());
  file.appendBytes(bytes.subarray(page.offset));
  const growth = BigInt(file.offset - bytes.length) - start;
  return {
    file_offset: start,
    meta_data: {
      ...metadata,
      path_in_schema: schemaOf(column).map(({ name }) => name),
      num_values: BigInt(definition.length),
      total_compressed_size: metadata.total_compressed_size + growth,
      total_uncompressed_size: metadata.total_uncompressed_size + growth,
      dictionary_page_offset: pageStart > 0 ? start : undefined,
      data_page_offset: start + BigInt(pageStart),
      statistics: { ...metadata.statistics, null_count: BigInt(nulls) },
    },
  };
}

class Group {
  rows = 0;
  readonly #parts = new Map<string, Part[]>();
  #values = 0;
  #bytes = 0;

  get isFull(): boolean {
    return Math.max(this.#values, this.rows) >= GROUP_VALUES || this.#bytes >= GROUP_BYTES;
  }

  add({ size, columns }: TableBatch): void {
    for (const [name, column] of columns) {
      const parts = this.#parts.get(name) ?? [];
      this.#parts.set(name, parts);
      parts.push({ ...column, firstRow: this.rows });
      this.#values += Math.max(column.records.length, column.rowSplits.at(-1) as number);
      this.#bytes += column.data.byteLength;
    }
    this.rows += size;
  }

  write(file: ByteWriter, columns: readonly TableColumn[]): RowGroup {
    const chunks = columns.map((column) =>
      writeChunk(file, this.#parts.get(column.name) ?? [], column, this.rows),
    );
    const sizes = chunks.map(({ meta_data: chunk }) => chunk?.total_uncompressed_size ?? 0n);
    const size = sizes.reduce((sum, each) => sum + each);
    return { columns: chunks, num_rows: BigInt(this.rows), total_byte_size: size };
  }
}

/** The bytes of the file, a row group at a time. */
export async function* parquetOf(
  columns: readonly TableColumn[],
  batches: AsyncIterable<TableBatch>,
): AsyncGenerator<Uint8Array> {
  const file = new ByteWriter();
  const drain = (): Uint8Array => {
    const written = file.getBytes().slice();
    file.index = 0;
    return written;
  };
  const written: RowGroup[] = [];
  let group = new Group();
  file.appendBytes(MAGIC);
  for await (const batch of batches) {
    group.add(batch);
    if (!group.isFull) continue;
    written.push(group.write(file, columns));
    group = new Group();
    yield drain();
  }
  if (group.rows > 0) written.push(group.write(file, columns));
  writeMetadata(file, {
    version: 2,
    created_by: "hyparquet",
    schema: [{ name: "root", num_children: columns.length }, ...columns.flatMap(schemaOf)],
    num_rows: written.reduce((rows, { num_rows: more }) => rows + more, 0n),
    row_groups: written,
    metadata_length: 0,
  });
  file.appendBytes(MAGIC);
  yield drain();
}
