"""Some records of an AIS file, by field. A column is typed if its reader could do so, and else is text or bytes."""

from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from orchestration.readers.values import parse_numbers

CONTROLS = r"[\x00-\x08\x0e-\x1f]"


@dataclass(frozen=True)
class Cells:
    table: pa.Table
    """A field that is not here is empty in every record."""
    rows: np.ndarray
    """Each record's line in the file."""

    def __len__(self) -> int:
        return len(self.rows)

    def __contains__(self, field: str) -> bool:
        return field in self.table.column_names

    def filter(self, keep: np.ndarray) -> Self:
        return replace(self, table=self.table.filter(keep), rows=self.rows[keep])

    def column(self, field: str) -> pa.Array:
        if field not in self:
            return pa.nulls(len(self), pa.string())
        column = self.table[field]
        return column.chunk(0) if column.num_chunks == 1 else column.combine_chunks()

    def numbers(self, field: str) -> np.ndarray:
        """NaN for a cell that is no number. A point or a comma is the decimal mark: no AIS value has thousands."""
        column = self.column(field)
        with suppress(pa.ArrowInvalid):
            return floats(column)
        with suppress(pa.ArrowInvalid):
            return floats(pc.replace_substring(column, ",", "."))
        # Arrow is quick, but gives up a whole column for one bad cell.
        words, codes = distinct(column)
        return parse_numbers(words.to_pandas().str.replace(",", ".")).to_numpy().take(codes)

    def last_known(self, field: str, groups: np.ndarray, count: int, unknown: tuple[str, ...]) -> pa.Array:
        """For each of `count` groups of records, its last cell that is neither blank nor a word for unknown."""
        column, unknown_words = self.column(field), pa.array(["", *unknown])

        def is_known(text: pa.Array) -> np.ndarray:
            return ~pc.is_in(text.fill_null(""), unknown_words).to_numpy(zero_copy_only=False)

        def last_among(places: np.ndarray) -> np.ndarray:
            last = np.full(count + 1, -1)  # with a place for the group -1
            np.maximum.at(last, groups.take(places), places)
            return last

        def text_at(places: np.ndarray) -> pa.Array:
            return as_text(column.take(pa.array(places, mask=places < 0)))

        # Most ships' last filled cell will do, which spares reading the rest of theirs.
        is_filled = pc.not_equal(column, b"") if pa.types.is_binary(column.type) else column.is_valid()
        filled = np.flatnonzero(is_filled.fill_null(False).to_numpy(zero_copy_only=False))
        last = last_among(filled)
        is_settled = is_known(text_at(last))
        others = filled[~is_settled.take(groups.take(filled))]
        words, codes = distinct(column.take(others))
        return text_at(np.where(is_settled, last, last_among(others[is_known(words).take(codes)]))[:-1])


def distinct(column: pa.Array) -> tuple[pa.Array, np.ndarray]:
    """The different cells as text, and the place of each record's among them. AIS repeats itself a great deal."""
    coded = column.dictionary_encode(null_encoding="encode")
    return as_text(coded.dictionary), coded.indices.to_numpy()


def as_text(column: pa.Array) -> pa.Array:
    try:
        text = column.cast(pa.string())
    except pa.ArrowInvalid:  # a byte that was damaged on the air
        text = pa.array([cell and cell.decode(errors="replace") for cell in column.to_pylist()], pa.string())
    if not pc.all(pc.ascii_is_printable(text), min_count=0).as_py():
        text = pc.replace_substring_regex(pc.utf8_normalize(text, "NFKC"), CONTROLS, "")
    return pc.utf8_trim_whitespace(text)


def floats(column: pa.Array) -> np.ndarray:
    return column.cast(pa.float64(), safe=False).to_numpy(zero_copy_only=False)
