"""The Python side of PandasTest: reads its Arrow files and writes what pandas makes of them."""

import datetime as dt
import math
from decimal import Decimal

import pandas as pd
import pyarrow as pa


def read(name: str) -> pa.Table:
    table = pa.ipc.open_file(f"{name}.arrow").read_all()
    table.validate(full=True)
    return table


def write(name: str, table: pa.Table, compression: str | None = None) -> None:
    options = pa.ipc.IpcWriteOptions(compression=compression)
    with pa.ipc.new_file(f"{name}.arrow", table.schema, options=options) as writer:
        writer.write_table(table, max_chunksize=1000)


def check_and_rewrite_edges() -> None:
    edges = read("edges")
    first = edges.slice(0, 1).to_pylist()[0]
    expected = {
        "tiny": -128,
        "big": 2**63 - 1,
        "min_big": -(2**63),
        "text": "",
        "fine_instant": dt.datetime(2020, 1, 1, 0, 0, 0, 123456, dt.timezone.utc),
        "fine_wall": dt.datetime.fromisoformat("2020-01-01T00:00:00.000001"),
        "fine_clock": dt.time(8, 0, 0, 250),
        "wide": Decimal("12345678901234567890.123456789012345678"),
        "span": dt.timedelta(microseconds=123),
        "nested": [["", None], None, []],
        "record": {"a": 1, "b": {"c": [dt.date(2020, 1, 1)]}},
    }
    for name, value in expected.items():
        assert first[name] == value, (name, first[name])
    assert math.isnan(first["real"])
    last = edges.drop_columns("id").slice(7).to_pylist()[0]
    assert all(value is None for value in last.values()), last

    write("edges_lz4", edges, "lz4")
    write("edges_zstd", edges, "zstd")
    with pa.ipc.new_stream("edges_stream.arrow", edges.schema) as writer:
        writer.write_table(edges, max_chunksize=3)


def write_foreign_types() -> None:
    columns = [
        ("red", pa.dictionary(pa.int8(), pa.string())),
        ("", pa.large_string()),
        ("view", pa.string_view()),
        (255, pa.uint8()),
        (2**32 - 1, pa.uint32()),
        (2**64 - 1, pa.uint64()),
        (1.5, pa.float16()),
        (-1000, pa.timestamp("ns")),
        (1, pa.timestamp("s", "Asia/Tokyo")),
        (86_400_000, pa.date64()),
        (1, pa.time32("s")),
        (1, pa.duration("ms")),
        (["a", None], pa.large_list(pa.large_string())),
        ([1, 2], pa.list_(pa.int32(), 2)),
        ([("k", 200)], pa.map_(pa.string(), pa.uint8())),
        ({"at": 1000}, pa.struct([("at", pa.timestamp("ms"))])),
        (b"\x01\x02", pa.binary(2)),
    ]
    arrays = {f"c{i}": pa.array([v, None], t) for i, (v, t) in enumerate(columns)}
    write("foreign", pa.table(arrays))
    write("nanos", pa.table({"at": pa.array([1], pa.timestamp("ns"))}))
    write("nanos of day", pa.table({"at": pa.array([1], pa.time64("ns"))}))
    write("narrow", pa.table({"price": pa.array([1, None, 2], pa.decimal64(10, 2))}))
    retyped = read("left").field("n").with_type(pa.string())
    write("retyped", pa.table([["x"]], schema=pa.schema([retyped])))


def group(frame: pd.DataFrame, value: str) -> pd.DataFrame:
    quartiles = [lambda v: v.quantile(0.25), "median", lambda v: v.quantile(0.75)]
    functions = ["count", "sum", "mean", "std", "min", *quartiles, "max"]
    groups = frame.groupby(["k", "n"], dropna=False)[value]
    return groups.agg([*functions, "first", "last", "nunique"]).reset_index()


def write_verbs() -> None:
    left, right = read("left").to_pandas(), read("right").to_pandas()
    results = {
        "inner": left.merge(right, on="k"),
        "left": left.merge(right, how="left", on="k"),
        "right": left.merge(right, how="right", on="k"),
        "outer": left.merge(right, how="outer", on=["k", "n"]),
        "assign": left.assign(v=left.v + 1, twice=left.v * 2).head(7),
        "describe": left.describe().reset_index(names="summary"),
        "describe_few": left.head(4).describe().reset_index(names="summary"),
        "describe_text": left[["k"]].describe().map(str).reset_index(names="summary"),
        "value_counts": left.k.value_counts().reset_index(),
        "sort": left.sort_values(["k", "v"], ascending=[True, False], kind="stable"),
        "group": group(left, "v"),
        "group_few": group(right, "w"),
        "dropna": left.dropna(),
        "fillna": left.fillna({"v": 0}),
        "drop_duplicates": left[["k", "n"]].drop_duplicates(),
    }
    for name, frame in results.items():
        write(f"pandas_{name}", pa.Table.from_pandas(frame, preserve_index=False))


check_and_rewrite_edges()
write_foreign_types()
write_verbs()
