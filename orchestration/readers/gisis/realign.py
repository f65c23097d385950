"""Rows that a spreadsheet split at a stray quote, and then saved with their cells shifted."""

import re

import pandas as pd

from orchestration.readers.tables import header_key

DATE = r"\d{1,4}[-/.]\d\d?[-/.]\d{1,4}( .{4,11})?"
SHIPS, AFTER_SOLAS = 2, 4  # the same places in both layouts


def realigned(frame: pd.DataFrame, layout: dict[str, str | None]) -> pd.DataFrame:
    """The frame with such rows put back, by the two cells that are easy to tell: the date and the count of reports."""
    keys = [header_key(name) for name in layout]
    if [header_key(name) for name in frame.columns[: len(keys)]] != keys:
        return frame
    date, place = (list(layout.values()).index(name) for name in ("date_text", "place"))
    count = keys.index(header_key("Number of investigation reports"))
    suspects = frame.iloc[:, [SHIPS, SHIPS + 1, place, place + 1]]
    has_quote = suspects.apply(lambda column: column.str.contains('"')).any(axis="columns")
    is_aligned = frame.iloc[:, date].str.fullmatch(DATE) & frame.iloc[:, count].str.isdigit()
    frame = frame.copy()
    for row, cells in frame[has_quote & ~is_aligned].iterrows():
        mended = _join_place(_join_ships(cells.fillna("").tolist(), date), place, count)
        frame.loc[row] = [cell or None for cell in [*mended, *[""] * len(cells)][: len(cells)]]
    return frame


def _join_ships(cells: list[str], date: int) -> list[str]:
    """The SOLAS cell repeats the names, so it has fallen into as many pieces as the ships' cell, or into that cell."""
    found = next((index for index in range(date - 1, len(cells)) if re.fullmatch(DATE, cells[index])), date)
    end = AFTER_SOLAS + found - date
    pieces = cells[SHIPS:end] if end > SHIPS + 1 else list(cells[SHIPS].partition('",')[::2])
    half = (len(pieces) + 1) // 2
    ships, solas = (", ".join(part).replace('"', "").strip() for part in (pieces[:half], pieces[half:]))
    return [*cells[:SHIPS], ships, solas, *cells[end:]]


def _join_place(cells: list[str], place: int, count: int) -> list[str]:
    found = next((index for index in range(count, len(cells)) if cells[index].isdigit()), count)
    end = place + 1 + found - count
    return [*cells[:place], ", ".join(cells[place:end]), *cells[end:]]
