"""The few sentences of a report that say what happened."""

import re

from orchestration.readers.report_headings import Kind, Paragraph
from orchestration.readers.report_sections import YEAR

_PARAGRAPHS = 8
_SHORT_SENTENCE = 110  # characters; it seldom makes sense without the one before
_SENTENCE_END = re.compile(r"(?<=[a-z\d)]{2}\.)(?<!\bapprox\.)\d{0,2} (?=[A-Z])")
_FIGURE = re.compile(r" ?\((?:see )?figures? [^()]*\)", re.I)
# Words that name an accident, then words that may.
_EVENTS = [
    re.compile(
        r"\b(?:aground|grounded|allided|collided|contact with|struck|fire (?:broke|started|occurred|that)|caught fire"
        r"|exploded|s[au]nk|foundered|fell|capsized|overturned|swamped|flooded|broke|burst|parted|fractured|failed"
        r"|trapped|overboard)\b"
    ),
    re.compile(r"\b(?:ground(?:ing)?|collision|contacted|hit|explosion|fire|failure|lost|died|injured|missing|dead)\b"),
]


def what_happened(own: list[Paragraph]) -> str | None:
    """The summary's opening, and its first sentence that tells of the accident. A summary may have no heading."""
    dated = (at for at, each in enumerate(own) if each.is_prose and _tells_of_a_day(each.words))
    headed = (at for at, each in enumerate(own) if each.kind is Kind.SUMMARY and each.is_title)
    start = next(headed, None) or next(dated, 0)
    prose = [_FIGURE.sub("", each.words) for each in own[start:] if not each.is_title][:_PARAGRAPHS]
    sentences = [sentence for each in prose for sentence in _SENTENCE_END.split(each)]
    if not sentences:
        return None
    events = (at for words in _EVENTS for at, each in enumerate(sentences) if words.search(each))
    told = next(events, min(1, len(sentences) - 1))
    opening = next((at for at in range(told + 1) if _tells_of_a_day(sentences[at])), 0)
    before = told - (len(sentences[told]) < _SHORT_SENTENCE and told > opening)
    return " ".join(sentences[at] for at in sorted({opening, before, told}))


def _tells_of_a_day(words: str) -> bool:
    return bool(re.match(r"(?:On|At|About|Shortly|Early|Late|In the|During)\b", words) and YEAR.search(words[:120]))
