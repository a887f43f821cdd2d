"""Drives deltalake or polars against a catalog: dataframes.py CLIENT STEP CATALOG.SCHEMA.TABLE [LOCATION]."""

import json
import os
import sys
import threading

import polars as pl
from deltalake import DeltaTable, write_deltalake

client, step, name = sys.argv[1:4]
catalog_name, schema, table = name.split(".")
catalog = pl.Catalog(
    os.environ["UNITY_WORKSPACE_URL"], bearer_token=os.environ["UNITY_ACCESS_TOKEN"], require_https=False
)
store = {"aws_endpoint_url": os.environ["STORE_URL"], "aws_allow_http": "true", "aws_region": "us-east-1"}
rows = pl.DataFrame({"id": [1, 2]}, schema={"id": pl.Int32})

if step == "list":
    result = [
        [it.name for it in catalog.list_catalogs()],
        [it.name for it in catalog.list_namespaces(catalog_name)],
        [it.name for it in catalog.list_tables(catalog_name, schema)],
    ]
elif step == "create":
    catalog.create_namespace(catalog_name, schema)
    catalog.create_table(
        catalog_name,
        schema,
        table,
        schema=rows.schema,
        table_type="EXTERNAL",
        data_source_format="DELTA",
        storage_root=sys.argv[4],
    )
    result = list(catalog.get_table_info(catalog_name, schema, table).get_polars_schema())
    catalog.delete_table(catalog_name, schema, table)
    catalog.delete_namespace(catalog_name, schema)
elif client == "polars":
    if step == "append":
        catalog.write_table(rows, catalog_name, schema, table, delta_mode="append", storage_options=store)
    result = sorted(catalog.scan_table(catalog_name, schema, table, storage_options=store).collect()["id"])
else:
    # A process's first uc:// table can deadlock deltalake 1.5.0, depending on a random hash seed: it registers its S3
    # handlers in a map that it is reading. Only a new process has a new seed.
    again = threading.Timer(4, os.execv, [sys.executable, [sys.executable, *sys.argv]])
    again.start()
    try:
        opened = DeltaTable(f"uc://{name}")
    finally:
        again.cancel()
    if step == "append":
        write_deltalake(opened, rows.to_arrow(), mode="append")
    result = sorted(DeltaTable(f"uc://{name}").to_pyarrow_table()["id"].to_pylist())

print("result:", json.dumps(result), flush=True)
# The libraries' threads can abort the interpreter while it shuts down.
os._exit(0)
