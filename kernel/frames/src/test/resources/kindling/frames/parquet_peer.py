"""Writes one random table in each way that ParquetScanTest names."""

from decimal import Decimal
from functools import partial
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

ROWS = 12_001
random = np.random.default_rng(1)


def column(kind: pa.DataType, distinct: int, nulls: float) -> pa.Array:
    """Runs of one value, and of nulls, alternate with stretches where each row differs."""
    lengths = random.choice([1] * 30 + [9, 300], ROWS)
    values = np.repeat(random.integers(distinct, size=ROWS) - distinct // 2, lengths)[:ROWS]
    missing = np.repeat(random.random(ROWS) < nulls, lengths)[:ROWS]
    if pa.types.is_floating(kind):
        values = np.where(values == 0, np.nan, values / 4)
    elif kind == pa.string():
        values = ["é" * (value % 5) + str(value or "") for value in values]
    elif kind == pa.date32():
        values = (values % 99_999).astype("int32")
    elif pa.types.is_decimal(kind):
        values = [Decimal(int(value)).scaleb(-2) % 10**7 for value in values]
    return pa.array(values, mask=missing).cast(kind)


KINDS = [pa.int32(), pa.int64(), pa.float32(), pa.float64(), pa.bool_(), pa.string(), pa.date32()]
KINDS += [pa.timestamp("us"), pa.timestamp("us", "UTC"), pa.decimal128(9, 2), pa.decimal128(18, 2)]
SHAPES = [(1, 0), (2, 0.9), (7, 1), (300, 0.2), (2**31, 0), (2**31, 0.5)]
columns = [column(kind, *shape) for kind in KINDS for shape in SHAPES]
table = pa.table({f"c{index}": each for index, each in enumerate(columns)})
# Spark's reader takes one job more for a large file, which shows that it was used.
table = table.append_column("padding", pa.array([random.bytes(750) for _ in range(ROWS)]))
required = pa.schema(f.with_nullable(table[f.name].null_count > 0) for f in table.schema)
small = {"data_page_size": 500, "write_batch_size": 333, "row_group_size": 5000}
write = partial(pq.write_table, store_decimal_as_integer=True)

write(table, "usual")
write(table, "plain", use_dictionary=False, compression="zstd", **small)
write(table.cast(required), "required", compression="none", **small)
write(table, "full dictionary", dictionary_pagesize_limit=900, **small)
write(table, "version 2", data_page_version="2.0", compression="gzip", **small)
write(table, "delta", use_dictionary=False, column_encoding={"c4": "DELTA_BINARY_PACKED"})
write(table, "millis", coerce_timestamps="ms", allow_truncated_timestamps=True)
pq.write_table(table, "decimals as bytes")

# One long string at the start of each page, among short ones.
skewed = ["x" * 1000 if row % 2000 == 0 else str(row) for row in range(ROWS)]
write(
    pa.table({"text": skewed}),
    "skewed",
    use_dictionary=False,
    write_batch_size=2000,
    data_page_size=1,
)

# Each has one number changed in the header of its first page, the dictionary.
write(pa.table({"n": [7] * 100}), "sevens")
whole = Path("sevens").read_bytes()
for name, good, bad in [
    ("page too short", b"PAR1\x15\x04\x15\x10", b"PAR1\x15\x04\x15\x02"),
    ("empty dictionary", b"\x4c\x15\x02", b"\x4c\x15\x00"),
]:
    assert good in whole[:20]
    Path(name).write_bytes(whole.replace(good, bad, 1))
