"""The README and the manual, parsed."""

import re
import shlex
from functools import cache
from pathlib import Path

from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[2]
PAGES = ["README.md", *sorted(path.relative_to(ROOT).as_posix() for path in ROOT.glob("docs/**/*.md"))]

# At the start of a line, or by its path as in a crontab; up to a comment, a pipe or a redirection.
_COMMAND = re.compile(r"(?:^|/bin/)highsea (.+?)(?: +[#|>].*)?$", re.MULTILINE)


@cache
def tokens(page):
    return MarkdownIt().enable("table").parse((ROOT / page).read_text("utf-8"))


def inline(page, *kinds):
    return [child for token in tokens(page) for child in token.children or () if child.type in kinds]


def blocks(page):
    """Each block of code, as its language and its text."""
    return [(token.info, token.content) for token in tokens(page) if token.type in ("fence", "code_block")]


def shown(page, language):
    """The page's first block in that language."""
    return next(code for each, code in blocks(page) if each == language)


def commands(code):
    """The arguments of each call of `highsea`."""
    return [shlex.split(arguments) for arguments in _COMMAND.findall(code.replace("\\\n", " "))]


def mentioned_commands(page):
    """Those in running text and tables, which may be incomplete or hold placeholders in capitals."""
    return [command for token in inline(page, "code_inline") for command in commands(token.content)]


def links(page):
    return [token.attrs.get("href") or token.attrs["src"] for token in inline(page, "link_open", "image")]


def anchors(page):
    """As GitHub makes them from the headings."""
    parsed = tokens(page)
    headings = [parsed[place + 1].content for place, token in enumerate(parsed) if token.type == "heading_open"]
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}
