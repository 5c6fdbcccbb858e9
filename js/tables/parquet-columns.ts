// Which feature each column of a Parquet file becomes.
import { type FileMetaData, parquetSchema, type SchemaElement, type SchemaTree } from "hyparquet";
import type { StoredDType } from "../examples/whole-columns.js";

/** A column of values, which may lie inside structs and lists. */
export interface ParquetColumn {
  /** The feature's name: the path through its structs, such as `image/bytes`. */
  name: string;
  /** The place of its chunk in each row group. */
  index: number;
  /** The nodes from the schema's root to the column. */
  schemaPath: SchemaTree[];
  element: SchemaElement;
  /** It is undefined for a column of Parquet's null type, which has no values. */
  dtype: StoredDType | undefined;
  /** What a date, a time or a duration counts, such as "days since 1970-01-01". */
  unit: string | undefined;
  /** What the column is, if an Example cannot hold that. */
  obstacle: string | undefined;
}

const DTYPES: Record<NonNullable<SchemaElement["type"]>, StoredDType> = {
  BOOLEAN: "int64",
  INT32: "int64",
  INT64: "int64",
  INT96: "int64",
  FLOAT: "float32",
  DOUBLE: "float32",
  BYTE_ARRAY: "string",
  FIXED_LEN_BYTE_ARRAY: "string",
};

/** The annotations, new and old, under which a stored value needs no arithmetic. */
const PLAIN = /^(?:STRING|UTF8|ENUM|JSON|UUID|INTEGER|U?INT_\d+|FLOAT16|NULL|DATE|TIME.*)$/;

/** These are Parquet's spellings, and NumPy's. */
const UNITS: Partial<Record<string, string>> = {
  MILLIS: "milliseconds",
  MICROS: "microseconds",
  NANOS: "nanoseconds",
  s: "seconds",
  ms: "milliseconds",
  us: "microseconds",
  ns: "nanoseconds",
};

export const annotationOf = ({ logical_type, converted_type }: SchemaElement): string | undefined =>
  logical_type?.type ?? converted_type;

function unitOf(element: SchemaElement): string | undefined {
  // Spark keeps its timestamps in INT96.
  if (element.type === "INT96") return "nanoseconds since 1970-01-01";
  const { logical_type: logical } = element;
  const [kind, oldUnit = ""] = annotationOf(element)?.split("_") ?? [];
  const unit = UNITS[logical && "unit" in logical ? logical.unit : oldUnit];
  if (kind === "DATE") return "days since 1970-01-01";
  if (kind === "TIME") return `${unit} since midnight`;
  return kind === "TIMESTAMP" ? `${unit} since 1970-01-01` : undefined;
}

/** Parquet has no type for a duration, so only pandas's own notes in the file give its unit. */
function durationUnitsOf({ key_value_metadata: notes }: FileMetaData): Map<unknown, string> {
  const units = new Map<unknown, string>();
  const { columns = [] } = JSON.parse(
    notes?.find(({ key }) => key === "pandas")?.value ?? "{}",
  ) as {
    columns?: { field_name?: string; numpy_type?: string }[];
  };
  for (const { field_name: name, numpy_type: type = "" } of columns) {
    const unit = UNITS[/^(?:timedelta64|duration)\[(\w+)\]/.exec(type)?.[1] ?? ""];
    if (unit) units.set(name, unit);
  }
  return units;
}

const isRepeated = ({ element }: SchemaTree): boolean => element.repetition_type === "REPEATED";

/** Whether a node only serves a list's layout. These are the format's rules for old files too. */
function isListPart(path: SchemaTree[], depth: number): boolean {
  const isList = (node?: SchemaTree): boolean => !!node && annotationOf(node.element) === "LIST";
  const [list, repeated] = [path[depth - 2], path[depth - 1] as SchemaTree];
  if (isList(repeated)) return true;
  if (!isList(list) || repeated.children.length !== 1) return false;
  return !["array", `${list?.element.name}_tuple`].includes(repeated.element.name);
}

function obstacleOf(path: SchemaTree[]): string | undefined {
  for (const { element } of path.slice(1)) {
    const annotation = annotationOf(element);
    if (annotation === undefined || annotation === "LIST" || PLAIN.test(annotation)) continue;
    return annotation.toLowerCase();
  }
  return path.slice(1).filter(isRepeated).length > 1 ? "a list of lists" : undefined;
}

/** The name stops at a map or another annotated group, whose inner nodes are no user's names. */
function featureNameOf(path: SchemaTree[]): string {
  const parts: string[] = [];
  for (const [depth, { element }] of path.entries()) {
    if (depth === 0) continue;
    if (!isListPart(path, depth)) parts.push(element.name);
    if ((annotationOf(element) ?? "LIST") !== "LIST") break;
  }
  return parts.join("/");
}

function* pathsFrom(path: SchemaTree[]): Generator<SchemaTree[]> {
  const { children, element } = path.at(-1) as SchemaTree;
  if (path.length > 1 && children.length === 0 && element.type) yield path;
  for (const child of children) yield* pathsFrom([...path, child]);
}

export function parquetColumnsOf(metadata: FileMetaData): ParquetColumn[] {
  const durationUnits = durationUnitsOf(metadata);
  return Array.from(pathsFrom([parquetSchema(metadata)]), (schemaPath, index) => {
    const { element } = schemaPath.at(-1) as SchemaTree;
    const [name, annotation] = [featureNameOf(schemaPath), annotationOf(element)];
    const stored = annotation === "FLOAT16" ? "float32" : DTYPES[element.type ?? "BYTE_ARRAY"];
    return {
      name,
      index,
      schemaPath,
      element,
      dtype: annotation === "NULL" ? undefined : stored,
      unit: unitOf(element) ?? durationUnits.get(name),
      obstacle: obstacleOf(schemaPath),
    };
  });
}
