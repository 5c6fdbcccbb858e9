"""Writes Parquet files into a folder as pyarrow, DuckDB and Spark do by default, and prints what
each of them reads from the tables that are there already."""

import json
import math
import struct
import sys
from pathlib import Path

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq
from pyspark.sql import SparkSession

folder = Path(sys.argv[1])


def plain(value):
    """A value in a form that JSON carries exactly."""
    if isinstance(value, dict):
        return {name: plain(each) for name, each in value.items()}
    if isinstance(value, list):
        return [plain(each) for each in value]
    if isinstance(value, (bytes, bytearray)):
        return f"bytes {value.hex()}"
    if isinstance(value, float):
        return "float NaN" if math.isnan(value) else f"float {struct.pack('<f', value).hex()}"
    return f"int {value}" if isinstance(value, int) else value


def with_duckdb(query):
    result = duckdb.sql(query)
    return [dict(zip(result.columns, row, strict=True)) for row in result.fetchall()]


ours = folder / "ours.parquet"
spark = SparkSession.builder.master("local[1]")
for name, value in {
    "spark.ui.enabled": "false",
    "spark.driver.bindAddress": "127.0.0.1",
    "spark.driver.host": "127.0.0.1",
}.items():
    spark = spark.config(name, value)
spark = spark.getOrCreate()
frame = spark.read.parquet(str(ours))
table = pq.read_table(ours)
answer = {
    "pyarrow": table.to_pylist(),
    "duckdb": with_duckdb(f"FROM '{ours}'"),
    "spark": [row.asDict() for row in frame.collect()],
    "shards": with_duckdb(f"FROM '{folder}/part-*.parquet'"),
    "arrow": pa.ipc.open_stream(folder / "ours.arrow").read_all().to_pylist(),
    "csv": with_duckdb(f"SELECT id, rare, name FROM '{folder}/ours.csv'"),
    "lines": with_duckdb(f"SELECT id, rare, name, tokens FROM '{folder}/ours.jsonl'"),
}

pq.write_table(table, folder / "pyarrow.parquet")
for codec in ["none", "gzip", "zstd", "brotli", "lz4"]:
    pq.write_table(table, folder / f"{codec}.parquet", compression=codec, row_group_size=700)
pq.write_table(table, folder / "v2.parquet", data_page_version="2.0", data_page_size=500)
duckdb.sql(f"COPY (FROM '{ours}') TO '{folder}/duckdb.parquet'")
duckdb.sql(f"COPY (FROM '{ours}') TO '{folder}/duckdb2.parquet' (PARQUET_VERSION V2)")
pq.write_table(pq.read_table(folder / "duckdb.parquet"), folder / "copy_of_duckdb.parquet")
frame.write.parquet(str(folder / "spark"))
spark.conf.set("spark.sql.parquet.writeLegacyFormat", "true")
frame.write.parquet(str(folder / "spark_legacy"))
spark.sql("SELECT current_timestamp() AS at, 1 AS n").write.parquet(str(folder / "spark_time"))
(folder / "answer.json").write_text(json.dumps(plain(answer)))
