"""Columns that NumPy and Arrow view in place. Each library is imported when first needed."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, NamedTuple

from ._native import FORMAT_VERSION

if TYPE_CHECKING:
    import pyarrow
    from numpy.typing import NDArray


class Column(NamedTuple):
    """One column, in Arrow's layout but for a whole byte for each boolean."""

    name: str
    type_name: str
    rows: int
    values: bytes
    is_present: bytes | None
    """A bit for each row, or None if no value is unknown."""
    texts: list[str] | None
    """What the values are indexes of, in a column of text."""

    def to_numpy(self) -> NDArray[Any]:
        import numpy

        values = numpy.frombuffer(self.values, self.type_name)
        if self.is_present is not None:
            bits = numpy.frombuffer(self.is_present, numpy.uint8)
            is_unknown = numpy.unpackbits(bits, count=self.rows, bitorder="little") == 0
            values = numpy.ma.MaskedArray(values, is_unknown)
        if self.texts is None:
            return values
        texts: NDArray[Any] = numpy.array([*self.texts, None], object)
        return texts.take(numpy.ma.filled(values, -1))

    def to_arrow(self) -> pyarrow.Array:
        import pyarrow

        stored_as = pyarrow.type_for_alias("uint8" if self.type_name == "bool" else self.type_name)
        is_present = None if self.is_present is None else pyarrow.py_buffer(self.is_present)
        buffers = [is_present, pyarrow.py_buffer(self.values)]
        values = pyarrow.Array.from_buffers(stored_as, self.rows, buffers)
        if self.texts is None:
            return values.cast(self.type_name)
        return pyarrow.DictionaryArray.from_arrays(values, pyarrow.array(self.texts, "string"))


class Table:
    """Named columns of one length. DuckDB and Polars read it directly, through pyarrow."""

    def __init__(self, columns: Iterable[Column], *, partial: bool) -> None:
        self._columns = {column.name: column for column in columns}
        self.partial = partial
        """Whether its dispatch lacks something that ran."""

    @property
    def column_names(self) -> list[str]:
        """The names of its columns, in order."""
        return list(self._columns)

    def __len__(self) -> int:
        return next(iter(self._columns.values())).rows

    def __getitem__(self, name: str) -> NDArray[Any]:
        """One column for NumPy. An unknown number is masked, and an unknown text is None."""
        return self._columns[name].to_numpy()

    def to_numpy(self) -> dict[str, NDArray[Any]]:
        """Every column for NumPy, by name."""
        return {name: self[name] for name in self._columns}

    def to_arrow(self) -> pyarrow.Table:
        """The table for Arrow. Texts are dictionary-encoded, and unknown values are null."""
        import pyarrow

        metadata = {
            "wavelens.format_version": str(FORMAT_VERSION),
            "wavelens.partial": str(self.partial).lower(),
        }
        arrays = {name: column.to_arrow() for name, column in self._columns.items()}
        return pyarrow.table(arrays, metadata=metadata)

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self.to_arrow().__arrow_c_stream__(requested_schema)

    def __repr__(self) -> str:
        remark = " (partial)" if self.partial else ""
        return f"<wavelens.Table of {len(self):,} rows{remark}: {', '.join(self._columns)}>"
