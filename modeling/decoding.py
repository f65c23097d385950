"""Which encoding a file's text is in."""

import codecs
import re
from itertools import islice

import chardet

# What Windows and spreadsheets save. Rarer code pages would only be mistaken for these.
ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-32", "iso8859-2", "gb18030", "big5", "euc-jp"),
    *(f"cp{page}" for page in (1250, 1251, 1252, 1253, 1254, 1255, 1256, 1257, 874, 932, 949)),
)
FOREIGN_WORD = re.compile(rb"[\x80-\xff][^\s,;]*")
WORD_START = re.compile(rb"[A-Za-z]*\Z")
PLAIN_CAPITALS = re.compile(rb"[A-Z]{2,}")  # one alone may be the second half of an East Asian letter
MOST_WORDS = 5_000
CAPITALS = 0.8
WESTERN = b" de la"  # settles a tie, as between a Spanish and a Polish n with its mark


def encoding_of(data: bytes) -> str:
    """The name of a codec for the bytes."""
    return chardet.detect(_sample(data), include_encodings=ENCODINGS, prefer_superset=True)["encoding"] or "utf-8"


def _sample(data: bytes) -> bytes:
    """The words that tell. chardet knows prose, and goes by a file's beginning, which in a table is mostly digits."""
    if data.isascii():
        return b""  # which it calls UTF-8
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)):
        return data
    words = b" ".join(
        dict.fromkeys(
            WORD_START.findall(data, max(0, found.start() - 20), found.start())[0] + found[0]
            for found in islice(FOREIGN_WORD.finditer(data), MOST_WORDS)
        )
    )
    high = [byte for byte in words if byte >= 0x80]
    # Ships' names are in capitals, which chardet seldom sees. Most code pages have their cases where Latin-1 has.
    if sum(0xC0 <= byte < 0xE0 for byte in high) > CAPITALS * len(high):
        words = words.decode("latin-1").lower().encode("latin-1")
    return PLAIN_CAPITALS.sub(lambda found: found[0].lower(), words) + WESTERN
