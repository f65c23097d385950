"""AIS as NMEA sentences. A sentence holds no date, so its time comes from what the logger wrote around it."""

import re
from collections import defaultdict
from collections.abc import Callable, Generator, Iterator
from functools import partial
from itertools import islice
from typing import IO, Any, NamedTuple

import numpy as np
import pyarrow as pa
from pyais.exceptions import AISBaseException
from pyais.messages import AISSentence, NMEASentenceFactory

from orchestration.errors import InputError
from orchestration.readers.ais.cells import Cells
from orchestration.readers.ais.layouts import FIELDS, NMEA, SENTENCE, Chunk
from orchestration.readers.reading import Reject

TAG_TIME = re.compile(rb"[\\,]c:(\d+)")
TAG_GROUP = re.compile(rb"[\\,](?:g:\d+-\d+-|\dG\d:)(\d+)")
STATION = re.compile(rb"[\\,]s:([^,*]+)|\*\w\w.*?,([rbB]\w{6,})")  # the second is the US Coast Guard's field
TRAILING_TIME = re.compile(rb"[,;\s](\d{10}(?:\d{3})?)(?:\.\d+)?\s*$")
GATEHOUSE_TIME = re.compile(rb"\$PGHP,1,(\d{4}),(\d\d?),(\d\d?),(\d\d?),(\d\d?),(\d\d?),")
AROUND_A_TIME = b' \t,;:|"[]<>-\xef\xbb\xbf'

POSITION_TYPES = {1, 2, 3, 18, 19, 27}
STATIC_TYPES = {5, 24}
OTHER_STATIONS = {4: "base station", 9: "SAR airborne", 21: "AtoN"}
ATTRIBUTES = {"latitude": "lat", "longitude": "lon", "name": "shipname", "call_sign": "callsign"}
LONG_RANGE, NO_LONG_RANGE_SPEED = 27, 63
SCHEMA = pa.schema(dict.fromkeys((*FIELDS, "is_static"), pa.string()))

INCOMPLETE = "incomplete message"
LONGEST_WAIT, NEARBY = 1000, 50
"""In lines: how long a message waits for its next part, and how near two must be to be mistaken for each other."""


class Message(NamedTuple):
    row: int
    text: bytes
    time: bytes | None
    sentence: AISSentence | str
    """Or what is wrong with it."""
    origin: tuple[bytes | None, ...] = ()
    """Its group and its receiving station, where the line gives them."""


def chunks(stream: IO[bytes], name: str, lines: int) -> Generator[Callable[[], Chunk], None, int]:
    """One record a message, however many lines it takes; its row is its first line. As `delimited.chunks` otherwise."""
    messages = _messages(enumerate(stream, lines + 1), name)
    while batch := list(islice(messages, 50_000)):
        lines = max(lines, *(message.row for message in batch))
        yield partial(_chunk, batch)
    return lines


def _chunk(messages: list[Message]) -> Chunk:
    records, rows, rejects = [], [], []
    for row, text, time, sentence, _ in messages:
        fields = sentence if isinstance(sentence, str) else _decode(sentence)
        if isinstance(fields, str):
            rejects.append(Reject(row, fields, text.decode(errors="replace")))
        else:
            records.append(fields | {"time": time and time.decode(errors="replace")})
            rows.append(row)
    return Chunk(NMEA, (), Cells(pa.Table.from_pylist(records, SCHEMA), np.array(rows, "int64")), rejects)


def _messages(lines: Iterator[tuple[int, bytes]], name: str) -> Iterator[Message]:
    # pyais' own assembler drops broken lines without a word, and each of ours must be counted.
    waiting: dict[tuple[Any, ...], list[list[Message]]] = defaultdict(list)
    announced = None
    for row, raw in lines:
        if not (line := raw.strip()):
            continue
        if (stamp := GATEHOUSE_TIME.search(line)) and not SENTENCE.search(line):
            announced = b"%d-%02d-%02d %02d:%02d:%02d" % tuple(map(int, stamp.groups()))
            continue
        message, announced = _parse(row, line, announced), None
        part = message.sentence
        if isinstance(part, str) and not raw.endswith(b"\n"):
            raise InputError(f"{name} is cut off: it ends in {line[-60:]!r}. Download or copy it again.")
        if isinstance(part, str) or part.frag_cnt == 1:
            yield message
        else:
            yield from _assemble(waiting[part.seq_id, part.channel, part.frag_cnt], message, part)
    yield from (parts[0]._replace(sentence=INCOMPLETE) for begun in waiting.values() for parts in begun)


def _assemble(begun: list[list[Message]], message: Message, part: AISSentence) -> Iterator[Message]:
    """Add a part to the message that it continues, among those begun under its sequence number and channel.

    Stations number their messages alike, so only the origin tells theirs apart. A part that could continue two
    different messages joins neither.
    """
    while begun and message.row - begun[0][0].row > LONGEST_WAIT:
        yield begun.pop(0)[0]._replace(sentence=INCOMPLETE)
    if part.frag_num == 1:
        begun.append([message])
        return
    fitting = [
        parts
        for parts in begun
        if len(parts) + 1 == part.frag_num
        and all(one == other for one, other in zip(parts[0].origin, message.origin, strict=True) if one and other)
    ]
    rivals = [parts for parts in fitting if fitting[-1][0].row - parts[0].row <= NEARBY]
    if len({getattr(parts[0].sentence, "payload", None) for parts in rivals}) != 1:
        yield message._replace(sentence=INCOMPLETE)
        return
    rivals[0].append(message)
    if part.frag_num == part.frag_cnt:
        begun.remove(rivals[0])
        rows, texts, times, sentences, _ = zip(*rivals[0], strict=True)
        yield Message(rows[0], b"\n".join(texts), times[0] or times[-1], AISSentence.assemble_from_iterable(sentences))


def _parse(row: int, line: bytes, announced: bytes | None) -> Message:
    """`announced` is the time that the line before gave."""
    if not (found := SENTENCE.search(line)):
        return Message(row, line, None, "not an AIS sentence")
    try:
        part = NMEASentenceFactory.produce(found[0])
    except AISBaseException:
        return Message(row, line, None, "not an AIS sentence")
    assert isinstance(part, AISSentence)
    before, after = line[: found.start()], line[found.end() :]
    stamp = TAG_TIME.search(before) or TRAILING_TIME.search(after)
    written = before.partition(b"\\")[0].strip(AROUND_A_TIME) or after.strip(AROUND_A_TIME)
    marks = TAG_GROUP.search(before), STATION.search(line)
    origin = tuple(mark[mark.lastindex or 0] if mark else None for mark in marks)
    time = stamp[1] if stamp else announced or written
    return Message(row, line, time, part if part.is_valid else "wrong checksum", origin)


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
    return text | {"is_static": str(int(kind in STATIC_TYPES)), "station": OTHER_STATIONS.get(kind)}
