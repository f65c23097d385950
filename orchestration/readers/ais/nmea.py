"""AIS as NMEA sentences. A sentence holds no date, so its time comes from a tag block or a trailing field."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import IO, Any

import pyarrow as pa
from pyais.exceptions import AISBaseException
from pyais.messages import AISSentence, NMEASentenceFactory

from orchestration.errors import InputError
from orchestration.readers.ais.layouts import FIELDS, NMEA, Chunk

SENTENCE = re.compile(rb"(?:\\(?P<tags>[^\\]*)\\)*(?P<sentence>!\w\wVD[MO],[^*]*\*\w\w)(?P<after>.*)")
TAG_TIME = re.compile(rb"(?:^|,)c:(\d{10})")  # some receivers add milliseconds
TRAILING_TIME = re.compile(rb",(\d{10})(?:\.\d+)?\s*$")

POSITION_TYPES = {1, 2, 3, 18, 19, 27}
STATIC_TYPES = {5, 24}
OTHER_STATIONS = {4: "base station", 9: "not a ship", 21: "buoy"}
ATTRIBUTES = {"latitude": "lat", "longitude": "lon", "name": "shipname", "call_sign": "callsign"}
LONG_RANGE, NO_LONG_RANGE_SPEED = 27, 63
SCHEMA = pa.schema([("row", pa.int64()), ("is_static", pa.bool_()), *((field, pa.string()) for field in FIELDS)])

Message = tuple[bytes, bytes | None, AISSentence | str]
"""The text, the time, and the assembled sentence or what is wrong with it."""


def chunks(stream: IO[bytes], name: str, row: int) -> Iterator[Chunk]:
    """One record a message, however many lines it takes."""
    messages = enumerate(_messages(stream, name), row + 1)
    while batch := list(islice(messages, 100_000)):
        records, rejects = [], []
        for number, (text, time, sentence) in batch:
            fields = sentence if isinstance(sentence, str) else _decode(sentence)
            if isinstance(fields, str):
                rejects.append((number, fields, text.decode(errors="replace")))
            else:
                records.append(fields | {"row": number, "time": time and time.decode()})
        yield Chunk(NMEA, (), pa.Table.from_pylist(records, SCHEMA), rejects)


def _messages(stream: IO[bytes], name: str) -> Iterator[Message]:
    # pyais' own assembler drops broken lines without a word, and each of ours must be counted.
    waiting: dict[tuple[Any, ...], list[tuple[bytes, bytes | None, AISSentence]]] = {}
    for raw in stream:
        if not (line := raw.strip()):
            continue
        time, part = _parse(line)
        if isinstance(part, str):
            if not raw.endswith(b"\n"):
                raise InputError(f"{name} is cut off: it ends in {line[-60:]!r}. Download or copy it again.")
            yield line, time, part
            continue
        if part.frag_cnt == 1:
            yield line, time, part
            continue
        key = (part.seq_id, part.channel, part.frag_cnt)
        if key in waiting and part.frag_num != len(waiting[key]) + 1:
            yield waiting.pop(key)[0][0], None, "incomplete message"
        if part.frag_num != len(waiting.get(key, ())) + 1:
            yield line, None, "incomplete message"
            continue
        waiting.setdefault(key, []).append((line, time, part))
        if part.frag_num == part.frag_cnt:
            lines, times, parts = zip(*waiting.pop(key), strict=True)
            yield b"\n".join(lines), times[0] or time, AISSentence.assemble_from_iterable(parts)
    for unfinished in waiting.values():
        yield unfinished[0][0], None, "incomplete message"


def _parse(line: bytes) -> tuple[bytes | None, AISSentence | str]:
    if not (found := SENTENCE.search(line)):
        return None, "not an AIS sentence"
    stamp = TAG_TIME.search(found["tags"] or b"") or TRAILING_TIME.search(found["after"])
    try:
        part = NMEASentenceFactory.produce(found["sentence"])
    except AISBaseException:
        return None, "not an AIS sentence"
    assert isinstance(part, AISSentence)
    return stamp[1] if stamp else None, part if part.is_valid else "wrong checksum"


def _decode(sentence: AISSentence) -> dict[str, Any] | str:
    kind = sentence.ais_id
    if not sentence.payload:
        return "empty message"
    if kind not in POSITION_TYPES and kind not in STATIC_TYPES and kind not in OTHER_STATIONS:
        return "neither a position nor a static report"
    try:
        message = sentence.decode()
    except AISBaseException:
        return "undecodable message"
    values = {field: getattr(message, ATTRIBUTES.get(field, field), None) for field in FIELDS}
    if kind == LONG_RANGE and values["speed"] == NO_LONG_RANGE_SPEED:
        values["speed"] = None
    if values["ship_type"] is not None:
        values["ship_type"] = int(values["ship_type"])
    text = {field: str(value) for field, value in values.items() if value is not None}
    return text | {"is_static": kind in STATIC_TYPES, "station": OTHER_STATIONS.get(kind)}
