"""AIS as NMEA sentences. A sentence holds no date, so its time comes from a tag block or a trailing field."""

import csv
import io
import re
from collections.abc import Callable, Generator, Iterator
from functools import partial
from itertools import islice
from typing import IO, Any, NamedTuple

import numpy as np
from pyais.exceptions import AISBaseException
from pyais.messages import AISSentence, NMEASentenceFactory

from orchestration.errors import InputError
from orchestration.readers.ais.cells import split
from orchestration.readers.ais.layouts import FIELDS, NMEA, Chunk
from orchestration.readers.reading import Reject

SENTENCE = re.compile(rb"(?:\\(?P<tags>[^\\]*)\\)*(?P<sentence>!\w\wVD[MO],[^*]*\*\w\w)(?P<after>.*)")
TAG_TIME = re.compile(rb"(?:^|,)c:(\d{10})")  # some receivers add milliseconds
TRAILING_TIME = re.compile(rb",(\d{10})(?:\.\d+)?\s*$")

POSITION_TYPES = {1, 2, 3, 18, 19, 27}
STATIC_TYPES = {5, 24}
OTHER_STATIONS = {4: "base station", 9: "SAR airborne", 21: "AtoN"}
ATTRIBUTES = {"latitude": "lat", "longitude": "lon", "name": "shipname", "call_sign": "callsign"}
LONG_RANGE, NO_LONG_RANGE_SPEED = 27, 63
COLUMNS = {field: column for column, field in enumerate((*FIELDS, "is_static"))}

INCOMPLETE = "incomplete message"


class Message(NamedTuple):
    row: int
    text: bytes
    time: bytes | None
    sentence: AISSentence | str
    """Or what is wrong with it."""


def chunks(stream: IO[bytes], name: str, lines: int) -> Generator[Callable[[], Chunk], None, int]:
    """One record a message, however many lines it takes; its row is its first line. As `delimited.chunks` otherwise."""
    messages = _messages(enumerate(stream, lines + 1), name)
    while batch := list(islice(messages, 50_000)):
        lines = max(lines, *(message.row for message in batch))
        yield partial(_chunk, batch)
    return lines


def _chunk(messages: list[Message]) -> Chunk:
    """Decoded messages are written as CSV, so that the same code types them as every other layout."""
    lines, rows, rejects = io.StringIO(), [], []
    writer = csv.DictWriter(lines, list(COLUMNS))
    for row, text, time, sentence in messages:
        fields = sentence if isinstance(sentence, str) else _decode(sentence)
        if isinstance(fields, str):
            rejects.append(Reject(row, fields, text.decode(errors="replace")))
        else:
            writer.writerow(fields | {"time": time and time.decode()})
            rows.append(row)
    data = np.frombuffer(bytearray(lines.getvalue().encode()), "uint8")
    records, broken = split(data, np.array(rows, "int64"), ",", len(COLUMNS), COLUMNS)
    return Chunk(NMEA, (), records, rejects + broken)


def _messages(lines: Iterator[tuple[int, bytes]], name: str) -> Iterator[Message]:
    # pyais' own assembler drops broken lines without a word, and each of ours must be counted.
    waiting: dict[tuple[Any, ...], list[Message]] = {}
    for row, raw in lines:
        if not (line := raw.strip()):
            continue
        message = Message(row, line, *_parse(line))
        part = message.sentence
        if isinstance(part, str) and not raw.endswith(b"\n"):
            raise InputError(f"{name} is cut off: it ends in {line[-60:]!r}. Download or copy it again.")
        if isinstance(part, str) or part.frag_cnt == 1:
            yield message
            continue
        key = (part.seq_id, part.channel, part.frag_cnt)
        parts = waiting.pop(key, [])
        if parts and part.frag_num != len(parts) + 1:
            yield parts[0]._replace(sentence=INCOMPLETE)
            parts = []
        if part.frag_num != len(parts) + 1:
            yield message._replace(sentence=INCOMPLETE)
        elif part.frag_num < part.frag_cnt:
            waiting[key] = [*parts, message]
        else:
            rows, texts, times, sentences = zip(*parts, message, strict=True)
            yield Message(
                rows[0], b"\n".join(texts), times[0] or times[-1], AISSentence.assemble_from_iterable(sentences)
            )
    yield from (parts[0]._replace(sentence=INCOMPLETE) for parts in waiting.values())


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
    return text | {"is_static": int(kind in STATIC_TYPES), "station": OTHER_STATIONS.get(kind)}
