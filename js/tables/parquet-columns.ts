// Which list of an Example each column of a Parquet file goes into.
import type { SchemaElement, SchemaTree } from "hyparquet";
import { quote, TensorProtoError } from "../base/errors.js";
import type { StoredDType } from "../examples/whole-columns.js";

export interface ParquetColumn {
  name: string;
  dtype: StoredDType;
  /** Its values are float64, and will be rounded. */
  isDouble: boolean;
  isUnsigned: boolean;
}

const DTYPES: Partial<Record<string, StoredDType>> = {
  BOOLEAN: "int64",
  INT32: "int64",
  INT64: "int64",
  FLOAT: "float32",
  DOUBLE: "float32",
  BYTE_ARRAY: "string",
  FIXED_LEN_BYTE_ARRAY: "string",
};

/** The annotations, new and old, under which a stored value still is what it seems. */
const PLAIN = /^(?:STRING|UTF8|ENUM|JSON|INTEGER|U?INT_\d+|FLOAT16|NULL|UNKNOWN)$/;

const annotationOf = ({ logical_type, converted_type }: SchemaElement): string | undefined =>
  logical_type?.type ?? converted_type;

/** The element of a list of single values, in any of the layouts that Parquet has had. */
function itemOf(list: SchemaTree): SchemaTree | undefined {
  const [repeated, other] = list.children;
  if (!repeated || other || list.element.repetition_type === "REPEATED") return undefined;
  if (repeated.children.length === 0) return repeated;
  const [item, second] = repeated.children;
  const isSingle = item?.children.length === 0 && item.element.repetition_type !== "REPEATED";
  return isSingle && !second ? item : undefined;
}

/** For a column that an Example cannot hold, it gives what the column is. */
function columnOf(node: SchemaTree): ParquetColumn | string {
  const outer = annotationOf(node.element);
  const leaf = outer === "LIST" ? itemOf(node) : node;
  if (!leaf) return "a list of lists or structs";
  if (leaf.children.length > 0) return outer?.toLowerCase() ?? "struct";
  const { type = "", logical_type: logical, converted_type: converted } = leaf.element;
  const annotation = annotationOf(leaf.element);
  if (annotation !== undefined && !PLAIN.test(annotation)) return annotation.toLowerCase();
  const dtype = annotation === "FLOAT16" ? "float32" : DTYPES[type];
  // The only other stored type is INT96, in which Spark keeps its timestamps.
  if (!dtype) return "timestamp";
  const isUnsigned = logical?.type === "INTEGER" ? !logical.isSigned : converted === "UINT_64";
  return { name: node.element.name, dtype, isDouble: type === "DOUBLE", isUnsigned };
}

export function parquetColumnsOf({ children }: SchemaTree): ParquetColumn[] {
  const columns = children.map(columnOf);
  const names = children.map(({ element }) => element.name);
  const refused = columns.flatMap((column, index) => {
    const name = names[index] as string;
    const problem = names.indexOf(name) < index ? "a second of that name" : column;
    return typeof problem === "string" ? [`${quote(name)} (${problem})`] : [];
  });
  if (refused.length === 0) return columns as ParquetColumn[];
  throw new TensorProtoError(
    "UNSUPPORTED",
    `an Example holds numbers, strings and lists of them, so cast or drop ${refused.length > 1 ? "the columns" : "the column"} ${refused.join(", ")}`,
  );
}
