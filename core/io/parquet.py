"""The records of a Parquet file."""

import io
from collections.abc import Iterator
from pathlib import Path

from core.io.columns import Chosen, ColumnError, Record, find_columns
from core.io.files import check_size
from core.io.packed import opened

BATCH_ROWS = 16
VALUE_BYTES = 16  # the least that a value takes, once it is Python's


def parquet_records(path: Path, chosen: Chosen, max_bytes: int) -> Iterator[Record]:
    from pyarrow.parquet import ParquetFile

    with opened(path, "a Parquet", max_bytes) as stream:
        file, unpacked = ParquetFile(stream), f"{path.name}, unpacked,"
        if "text" not in find_columns(names := file.schema_arrow.names, chosen):
            wanted = f"column {chosen['text']!r}" if "text" in chosen else "text column"
            raise ColumnError(f"{path.name} has no {wanted}.", names)
        check_size(_unpacked_size(stream, max_bytes), unpacked, max_bytes)
        size = 0
        for batch in file.iter_batches(BATCH_ROWS, use_threads=False):
            check_size(size := size + batch.nbytes, unpacked, max_bytes)
            yield from batch.to_pylist()


def _unpacked_size(stream: io.BytesIO, max_bytes: int) -> int:
    """Estimate the size in memory. A value that is stored once counts wherever it stands."""
    from pyarrow import compute, types
    from pyarrow.parquet import ParquetFile

    about = ParquetFile(stream).metadata
    groups = [about.row_group(i) for i in range(about.num_row_groups)]
    parts = [(i, g.column(j)) for i, g in enumerate(groups) for j in range(g.num_columns)]
    size = sum(max(p.total_uncompressed_size, VALUE_BYTES * p.num_values) for _, p in parts)
    if size > max_bytes:
        return int(size)
    coded = [(i, p.path_in_schema) for i, p in parts if p.has_dictionary_page]
    file, repeated = ParquetFile(stream, read_dictionary=[path for _, path in coded]), 0
    for i, path in coded:
        arrays = file.read_row_group(i, [path], use_threads=False).column(0).chunks
        for array in arrays:
            if types.is_dictionary(array.type):
                lengths = compute.binary_length(array.dictionary).take(array.indices)
                repeated += compute.sum(lengths).as_py() or 0
            elif types.is_struct(array.type):
                arrays += array.flatten()
            elif types.is_nested(array.type):
                arrays.append(array.values)
    return int(max(size, repeated))
