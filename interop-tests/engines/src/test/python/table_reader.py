"""Prints a table's rows, one a line: table_reader.py pyiceberg|deltalake URL TOKEN CATALOG.SCHEMA.TABLE."""

import os
import sys
import threading

client, url, token, name = sys.argv[1:]
if client == "pyiceberg":
    from pyiceberg.catalog import load_catalog

    warehouse, rest = name.split(".", 1)
    catalog = load_catalog(
        "keydesk", type="rest", uri=url + "/api/2.1/unity-catalog/iceberg", token=token, warehouse=warehouse
    )
    table = catalog.load_table(rest).scan().to_arrow()
else:
    os.environ.update(
        UNITY_WORKSPACE_URL=url,
        UNITY_ACCESS_TOKEN=token,
        UNITY_ALLOW_HTTP_URL="true",
        AWS_ALLOW_HTTP="true",
        AWS_REGION="us-east-1",
    )
    from deltalake import DeltaTable

    # A process's first uc:// table can deadlock deltalake 1.5.0, and only a new process gets past that.
    again = threading.Timer(4, os.execv, [sys.executable, [sys.executable, *sys.argv]])
    again.start()
    try:
        opened = DeltaTable("uc://" + name)
    finally:
        again.cancel()
    table = opened.to_pyarrow_table()

for row in table.to_pylist():
    print("row:" + ",".join("null" if value is None else str(value) for value in row.values()), flush=True)
os._exit(0)
