"""Writes a seeded history with deltalake, and prints each version's rows: deltalake_history.py FOLDER SEED STEPS."""

import itertools
import os
import random
import sys
from datetime import UTC, date, datetime
from decimal import Decimal

import pyarrow as pa
from canonical_rows import print_rows
from deltalake import DeltaTable, write_deltalake

folder, seed, steps = sys.argv[1], int(sys.argv[2]), int(sys.argv[3])
chance = random.Random(seed)
ids = itertools.count()
MOMENT = datetime(2024, 1, 2, 3, 4, 5, 123456, tzinfo=UTC)
PARTITIONS = {
    "city": (pa.string(), ["a", "a b/c=d%20:", "größe"]),
    "day": (pa.date32(), [date(2024, 2, 29), date(1969, 12, 31)]),
    "zone": (pa.int32(), [1, -7]),
    "hour": (pa.timestamp("us", "UTC"), [MOMENT]),
}
OTHERS = {
    "amount": (pa.decimal128(38, 2), [Decimal("0.10"), Decimal("123456789012345678901234567.89"), Decimal("-0.01")]),
    "small": (pa.int8(), [1, -128]),
    "ratio": (pa.float32(), [1.5, float("inf")]),
    "local": (pa.timestamp("us"), [MOMENT.replace(tzinfo=None)]),
    "bytes": (pa.binary(), [b"\x00\xff", b""]),
    "stops": (pa.list_(pa.struct([("n", pa.string())])), [[{"n": "x"}, None], []]),
    "tags": (pa.map_(pa.string(), pa.list_(pa.int64())), [[("k", [1, None])]]),
}
columns = PARTITIONS | OTHERS


def rows():
    data = {"id": pa.array([next(ids) for _ in range(4)], pa.int32())}
    for name, (kind, values) in columns.items():
        # PyIceberg 0.11 reads a null list of structs as an empty one, from Iceberg's own tables too.
        choices = values if pa.types.is_list(kind) else [*values, None]
        data[name] = pa.array([chance.choice(choices) for _ in range(4)], kind)
    return pa.table(data)


def partitions():
    return chance.sample(sorted(PARTITIONS), chance.randrange(3))


write_deltalake(folder, rows(), partition_by=partitions())
for step in range(steps):
    table = DeltaTable(folder)
    match chance.randrange(8):
        case 0:
            table.delete(f"id % 3 = {chance.randrange(3)}")
        case 1:
            table.update(updates={"small": "cast(2 as tinyint)"}, predicate="id % 2 = 0")
        case 2:
            write_deltalake(table, rows(), mode="overwrite")
        case 3:
            columns[f"added_{step}"] = chance.choice(list(OTHERS.values()))
            write_deltalake(table, rows(), mode="append", schema_mode="merge")
        case 4:
            table.optimize.compact()
        case 5:
            columns = PARTITIONS | OTHERS | {"ratio": (pa.string(), ["now text"])}
            write_deltalake(table, rows(), mode="overwrite", schema_mode="overwrite")
        case _:
            write_deltalake(table, rows(), mode="append")
    if step % 4 == 3:
        DeltaTable(folder).create_checkpoint()
for version in range(DeltaTable(folder).version() + 1):
    print_rows(DeltaTable(folder, version=version).to_pyarrow_table().to_pylist())
sys.stdout.flush()
# The libraries' threads can abort the interpreter while it shuts down.
os._exit(0)
