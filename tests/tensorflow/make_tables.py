"""Writes the Parquet files of tests/fixtures/tables, with pyarrow. Usage: make_tables.py OUT"""

import datetime
import decimal
import sys
from pathlib import Path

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
        "price": [0.1, None, 1e39],
        "half": pa.array([0.5, None, -2.0]).cast(pa.float16()),
        "name": ["\ufeffé", "", None],
        "kind": pa.array(["a", "b", "a"]).dictionary_encode(),
        "blob": [b"\xff", None, b""],
        "tokens": [[1, 2], [], None],
        "point": pa.array([[1, 2], [3, 4], [5, 6]], pa.list_(pa.float32(), 2)),
        "nothing": pa.nulls(3),
    },
    "refused": {
        "at": [datetime.datetime.fromisoformat("2020-01-01")],
        "cost": [decimal.Decimal("1.50")],
        "fine": [1],
        "grid": [[[1]]],
        "pair": [{"a": 1}],
        "lookup": pa.array([[("a", 1)]], pa.map_(pa.string(), pa.int64())),
    },
    "null_in_list": {"tokens": [[1], [2, None]]},
    "unsigned": {"hash": pa.array([1, None, 2**63], pa.uint64())},
}
for name, columns in tables.items():
    pq.write_table(pa.table(columns), out / f"{name}.parquet", store_schema=False)
