// A table as a Parquet file. Only the command loads this, and only to write one.
import type { SchemaElement } from "hyparquet";
import { ByteWriter, ParquetWriter } from "hyparquet-writer";
import type { TableBatch, TableColumn } from "./table.js";
import { unpack } from "../examples/values.js";
import type { WholeColumn } from "../examples/whole-columns.js";

/** A row group is held as JavaScript values until it has this many of those, or this many bytes. */
const GROUP_VALUES = 1 << 20;
const GROUP_BYTES = 32 << 20;
const TYPES = { int64: "INT64", float32: "FLOAT", string: "BYTE_ARRAY" } as const;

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

function elementsOf({ values }: WholeColumn, { isText }: TableColumn): unknown[] {
  if (!("offsets" in values)) return Array.from(values.data as Iterable<unknown>);
  const strings = unpack(values.bytes, values.offsets);
  return isText ? strings.map((bytes) => utf8.decode(bytes)) : strings;
}

class RowGroup {
  readonly columnData: { name: string; data: unknown[]; encoding?: "PLAIN" }[];
  rows = 0;
  #values = 0;
  #bytes = 0;

  constructor(readonly columns: readonly TableColumn[]) {
    // The library's dictionary would take 0 and -0 for one value.
    this.columnData = columns.map(({ name, dtype }) => ({
      name,
      data: [],
      encoding: dtype === "float32" ? "PLAIN" : undefined,
    }));
  }

  get isFull(): boolean {
    return this.#values >= GROUP_VALUES || this.#bytes >= GROUP_BYTES;
  }

  add(batch: TableBatch): void {
    this.rows += batch.size;
    this.columnData.forEach(({ data }, index) => {
      const [values, column] = [
        batch.columns[index] as WholeColumn,
        this.columns[index] as TableColumn,
      ];
      const { rowSplits, missing } = values;
      const elements = elementsOf(values, column);
      for (let row = 0; row < batch.size; row++) {
        const start = rowSplits[row] as number;
        const cell = column.isList ? elements.slice(start, rowSplits[row + 1]) : elements[start];
        data.push(missing?.[row] ? null : cell);
      }
      this.#values += Math.max(batch.size, elements.length);
      if ("bytes" in values.values) this.#bytes += values.values.bytes.length;
    });
  }
}

/** The bytes of the file, a row group at a time. */
export async function* parquetOf(
  columns: readonly TableColumn[],
  batches: AsyncIterable<TableBatch>,
): AsyncGenerator<Uint8Array> {
  const bytes = new ByteWriter();
  const schema = [{ name: "root", num_children: columns.length }, ...columns.flatMap(schemaOf)];
  const writer = new ParquetWriter({ writer: bytes, schema });
  const drain = (): Uint8Array => {
    const written = bytes.getBytes().slice();
    bytes.index = 0;
    return written;
  };
  let group = new RowGroup(columns);
  const writeGroup = async (): Promise<void> => {
    await writer.write({ columnData: group.columnData, rowGroupSize: group.rows });
    group = new RowGroup(columns);
  };
  for await (const batch of batches) {
    group.add(batch);
    if (!group.isFull) continue;
    await writeGroup();
    yield drain();
  }
  if (group.rows > 0) await writeGroup();
  await writer.finish();
  yield drain();
}
