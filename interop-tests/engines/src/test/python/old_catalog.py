"""Fills a catalog to move from: old_catalog.py TYPE URI WAREHOUSE."""

import sys

import pyarrow as pa
from pyiceberg.catalog import load_catalog

kind, uri, warehouse = sys.argv[1:]
catalog = load_catalog("old", type=kind, uri=uri, warehouse=warehouse)
catalog.create_namespace("taxi", {"team": "fares"})
catalog.create_namespace("taxi.raw")
for name, count in [("taxi.trips", 3), ("taxi.raw.events", 5), ("taxi.two words", 1)]:
    rows = pa.table({"id": pa.array(range(count), pa.int64())})
    table = catalog.create_table(name.replace(" ", "_") if kind == "rest" else name, rows.schema)
    table.append(rows)
    table.append(rows)
