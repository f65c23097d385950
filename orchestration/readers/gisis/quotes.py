"""GISIS quotes every cell but, outside narratives, leaves the quotes within a cell as they are."""

import re

HEADER = re.compile(r"reference.{1,5}number.?of.?ships", re.IGNORECASE)
HEAD_CHARACTERS = 10_000
RECORD_START = re.compile(r'(?<=[\r\n])(?="[^",\r\n]*+","\d*+",")')  # the reference and the number of ships
SOUND_CELL = r'"(?:[^"]++|"")*+"'
SOUND_RECORD = re.compile(rf"{SOUND_CELL}(?:,{SOUND_CELL})*+\s*")
# A quote ends a cell only where the next cell's quote, or the record's end, follows.
CELL = re.compile(rf'(?:(?P<sound>{SOUND_CELL})|"(?P<stray>(?:(?!"[\r\n]+").)*?)")(?:,(?=")|\Z)', re.DOTALL)


def escape_stray_quotes(text: str) -> str:
    """The export as valid CSV. Any other text comes back unchanged, and a record that is cut off stays invalid."""
    if not HEADER.search(text, 0, HEAD_CHARACTERS):
        return text
    above, *records = RECORD_START.split(text)
    if records and records[-1].endswith('",') and records[0].rstrip().endswith('"'):
        records[-1] += '"'  # cut off before its last cell, which would pass for an empty one: leave a quote open
    return above + "".join(record if SOUND_RECORD.fullmatch(record) else _escaped(record) for record in records)


def _escaped(record: str) -> str:
    body = record.rstrip()
    cells, position = [], 0
    while position < len(body):
        match = CELL.match(body, position)
        if not match:
            return record
        cells.append(match["sound"] or '"' + match["stray"].replace('"', '""') + '"')
        position = match.end()
    return ",".join(cells) + record[len(body) :]
