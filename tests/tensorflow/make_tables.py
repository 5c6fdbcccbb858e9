"""Writes the Parquet files of tests/fixtures/tables. Usage: make_tables.py OUT"""

import datetime
import decimal
import sys
from pathlib import Path

import duckdb
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

out = Path(sys.argv[1])
out.mkdir(parents=True, exist_ok=True)
tables = {
    "kinds": {
        "id": pa.array([2**63 - 1, None, -(2**63)]),
        "small": pa.array([1, 2, 255], pa.uint8()),
        "wide": pa.array([2**32 - 1, None, 0], pa.uint32()),
        "flag": [True, False, None],
        "price": [0.1, None, float("inf")],
        "half": pa.array([0.5, None, -2.0]).cast(pa.float16()),
        "name": ["\ufeffé", "", None],
        "kind": pa.array(["a", "b", "a"]).dictionary_encode(),
        "blob": [b"\xff", None, b""],
        "tokens": [[1, 2], [], None],
        "point": pa.array([[1, 2], [3, 4], [5, 6]], pa.list_(pa.float32(), 2)),
        "nothing": pa.nulls(3),
    },
    "refused": {
        "cost": [decimal.Decimal("1.50")],
        "fine": [1],
        "grid": [[[1]]],
        "lookup": pa.array([[("a", 1)]], pa.map_(pa.string(), pa.int64())),
    },
    "null_in_list": {"tokens": [[1], [2, None]]},
    "unsigned": {"hash": pa.array([1, None, 2**63], pa.uint64())},
    "overflow": {"price": [1.0, 1e39]},
    "nested": {
        "image": [{"bytes": b"\xff", "path": "a.png"}, {"bytes": None, "path": "b.png"}, None],
        "turns": [[{"role": "user", "score": 1}, {"role": "bot", "score": 2}], [], None],
        "answers": [{"start": [1, 2]}, {"start": None}, {"start": []}],
    },
    # pandas makes floats of integers in each file where one is missing.
    "parts/whole": {"age": [30], "id": [2**24 + 1], "note": pa.nulls(1)},
    "parts/with_nulls": {"age": [40.0, None], "id": [1, 2], "note": ["a", None]},
    "float_id": {"id": [0.5]},
    "text_id": {"id": ["a"]},
}
(out / "parts").mkdir(exist_ok=True)
for name, columns in tables.items():
    pq.write_table(pa.table(columns), out / f"{name}.parquet", store_schema=False)

moment = datetime.datetime.fromisoformat("2020-01-02T03:04:05.678")
frame = pd.DataFrame(
    {
        "at": pd.Series([moment, None], dtype="datetime64[us]"),
        "day": [moment.date(), None],
        "clock": [moment.time(), None],
        "took": pd.Series([1500, None], dtype="timedelta64[ms]"),
    }
)
frame.set_axis(["first", "second"]).to_parquet(out / "pandas.parquet")
spark = pa.table({"at": [moment]})
pq.write_table(
    spark, out / "int96.parquet", store_schema=False, use_deprecated_int96_timestamps=True
)

checked = pa.table({"id": [1111, 2222]})
options = {"compression": "none", "use_dictionary": False, "write_statistics": False}
pq.write_table(checked, out / "checksums.parquet", write_page_checksum=True, **options)

wide = "SELECT (4294967295 - 7 * range)::UINTEGER AS wide FROM range(300)"
duckdb.sql(f"COPY ({wide}) TO '{out / 'duckdb_v2.parquet'}' (PARQUET_VERSION v2)")
