"""From a path to its content: size limits, gzip and ZIP, bytes to text."""

import gzip
import io
import zipfile
import zlib
from pathlib import Path, PurePosixPath

from modeling.decoding import encoding_of
from orchestration.errors import InputError

MAX_BYTES = 1 << 29  # One emoji makes Python hold a text in four bytes a character, and it is copied once.
MAX_TOML_CHARACTERS = 1_000_000
TABLE_SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".xlsm", ".xls", ".ods", ".parquet")
ZIP, GZIP, OLD_EXCEL, PARQUET, PDF = b"PK\x03\x04", b"\x1f\x8b", b"\xd0\xcf\x11\xe0", b"PAR1", b"%PDF"
WORKBOOK_PARTS = {"xl/workbook.xml", "content.xml"}


def read_text(path: Path, encoding: str | None = None) -> str:
    """The text of a plain, gzipped or zipped file."""
    return decode(unpack(path), path.name, encoding)


def read_toml_text(path: Path) -> str:
    """The text of a mapping or an expert file. Such files are typed by hand, and TOML is slow to parse."""
    if len(text := read_text(path)) > MAX_TOML_CHARACTERS:
        raise InputError(f"{path.name} is over the limit of {MAX_TOML_CHARACTERS:,} characters. Is it the right file?")
    return text


def decode(data: bytes, name: str, encoding: str | None = None) -> str:
    """The text, in the encoding that the user named or else in the likeliest."""
    try:
        return data.decode(encoding or encoding_of(data), "strict" if encoding else "replace").removeprefix("\ufeff")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(f"{name}, line {line}, is not in {encoding}. Give another --encoding, or none.") from None


def unpack(path: Path) -> bytes:
    """The file's bytes, out of their gzip or ZIP wrapping. A workbook, itself a ZIP, stays whole."""
    try:
        check_size(path.stat().st_size, path.name)
        data = path.read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
    try:
        if data.startswith(GZIP):
            data = _gunzip(data, path.name)
        if data.startswith(ZIP):
            data = _unzip(data, path.name)
    except (EOFError, OSError, zipfile.BadZipFile, zlib.error, RuntimeError) as error:
        raise InputError(f"{path.name} is cut off, damaged or locked ({error}). Download or save it again.") from error
    if not data or data.isspace():
        raise InputError(f"{path.name} is empty. Export it again.")
    return data


def check_size(size: int, name: str) -> None:
    if size > MAX_BYTES:
        raise InputError(f"{name} holds more than the limit of {MAX_BYTES >> 20:,} MiB, unpacked. Split it.")


def _gunzip(data: bytes, name: str) -> bytes:
    # The trailer's size is wrong in a cut-off or very large file, so the bytes are counted as they come.
    content = io.BytesIO()
    with gzip.open(io.BytesIO(data)) as stream:
        while block := stream.read(1 << 24):
            content.write(block)
            check_size(content.tell(), name)
    return content.getvalue()


def zip_members(data: bytes, name: str) -> list[str]:
    """The names in a ZIP file or workbook, unless it unpacks to too much."""
    archive = zipfile.ZipFile(io.BytesIO(data))
    check_size(sum(member.file_size for member in archive.infolist()), name)
    return archive.namelist()


def _unzip(data: bytes, name: str) -> bytes:
    members = zip_members(data, name)
    if WORKBOOK_PARTS.intersection(members):
        return data
    # macOS adds a hidden twin of every file.
    paths = [PurePosixPath(member) for member in members]
    tables = [str(path) for path in paths if path.suffix.lower() in TABLE_SUFFIXES and not path.name.startswith(".")]
    tables = [table for table in tables if not table.lower().endswith(".txt")] or tables
    if len(tables) != 1:
        raise InputError(
            f"{name} should hold one table but holds {', '.join(tables[:5]) or 'none'}. Unpack it and give the files."
        )
    return zipfile.ZipFile(io.BytesIO(data)).read(tables[0])
