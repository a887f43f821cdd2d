"""Drives PyIceberg: pyiceberg_client.py URI TOKEN CATALOG STEP TABLE."""

import os
import sys
from concurrent.futures import ThreadPoolExecutor

import pyarrow as pa
from pyiceberg.catalog import load_catalog
from pyiceberg.exceptions import CommitFailedException, NoSuchTableError, RESTError

uri, token, warehouse, step, name = sys.argv[1:]
catalog = load_catalog("keydesk", type="rest", uri=uri, token=token, warehouse=warehouse)


def rows(*ids):
    return pa.table({"id": pa.array(ids, pa.int64())})


def append_until_it_wins(value):
    while True:
        try:
            return catalog.load_table(name).append(rows(value))
        except CommitFailedException:
            continue


if step == "create":
    catalog.create_table(name, rows().schema).append(rows(1, 2))
elif step == "race":
    with catalog.create_table_transaction(name, rows().schema) as staged:
        staged.append(rows(0))
    with ThreadPoolExecutor(8) as writers:
        list(writers.map(append_until_it_wins, range(1, 17)))
elif step == "crash":
    catalog.load_table(name).transaction().append(rows(99))
    os._exit(0)
elif step == "claim":
    catalog.create_namespace(
        "sales", {"floe.product.repo": "github.com/acme/sales", "floe.product.owner": "sales@example.com"}
    )
    same = {"floe.product.repo": "git@GitHub.com:acme/sales.git", "floe.product.version": "2.0.0"}
    catalog.update_namespace_properties("sales", updates=same)
    try:
        other = {"floe.product.repo": "github.com/acme/other", "floe.product.version": "3.0.0"}
        catalog.update_namespace_properties("sales", updates=other)
    except RESTError as refusal:
        print("refused:", refusal)
    print("version:", catalog.load_namespace_properties("sales")["floe.product.version"])
elif step == "fork":
    table = catalog.load_table(name)
    key = {option: value for option, value in table.io.properties.items() if option.startswith("s3.")}
    other = load_catalog("other", type="sql", uri="sqlite:///other.db", **key)
    other.create_namespace("taxi")
    other.register_table(name, table.metadata_location).append(rows(7))

try:
    print("result:", sorted(catalog.load_table(name).scan().to_arrow()["id"].to_pylist()))
except NoSuchTableError:
    print("result: no such table")
