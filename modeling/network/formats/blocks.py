"""Text made of `heading { body }` blocks, as BIF and Hugin files are."""

import io
import re
from collections.abc import Iterator

from modeling.decoding import encoding_of
from modeling.errors import ModelError

QUOTED = r'"(?:[^"\\\n]|\\.)*"'


def blocks(content: bytes, comment: str) -> Iterator[tuple[int, str, str]]:
    """The line, heading and body of each outermost block, without comments."""
    text = io.TextIOWrapper(io.BytesIO(content), encoding=encoding_of(content), errors="replace").read()
    text = re.sub(f"({QUOTED})|{comment}", lambda match: match[1] or " " + "\n" * match[0].count("\n"), text)
    depth = start = opened = 0
    line = 1
    for brace in re.finditer(f"{QUOTED}|[{{}}]", text):
        if brace[0] == "{":
            depth += 1
            opened = brace.start() if depth == 1 else opened
        elif brace[0] == "}":
            depth -= 1
            if depth < 0:
                raise ModelError(
                    f"Line {line + text.count(chr(10), start, brace.start())} closes a block that is not open."
                )
            if depth == 0:
                heading = text[start:opened].lstrip("; \t\r\n")
                yield (
                    line + text.count("\n", start, opened - len(heading)),
                    heading.strip(),
                    text[opened + 1 : brace.start()],
                )
                line += text.count("\n", start, brace.end())
                start = brace.end()
    if rest := text[start:].strip("; \t\r\n"):
        raise ModelError(f"The file is cut off, or of another format, at {rest.splitlines()[0][:40]!r}.")


def statements(body: str) -> list[str]:
    """A block's parts between semicolons."""
    return [part.strip() for part in re.findall(f"(?:{QUOTED}|[^;])++", body) if part.strip()]


def words(text: str) -> list[str]:
    """Names, quoted or not, between commas or spaces."""
    return [unquoted(word) for word in re.findall(f"{QUOTED}|[^\\s,|]+", text)]


def unquoted(word: str) -> str:
    return re.sub(r'\\(["\\])', r"\1", word[1:-1]) if word.startswith('"') else word
