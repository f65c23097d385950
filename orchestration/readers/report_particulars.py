"""What identifies a report's accident: its date, and the names and numbers of ships."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

import pandas as pd

from nlp.grammar.other_accidents import ANOTHER_ACCIDENT
from orchestration.errors import InputError
from orchestration.readers.dates import parse_dates
from orchestration.readers.values import parse_imo_numbers

ACCIDENT_WORD = re.compile(
    r"\b(?:accident|incident|casualty|ground(?:ed|ing)|aground|strand|allis|colli[sd]|contact with|struck|fire\b"
    r"|explo[sd]|s[aiu]nk|founder|capsiz|flood|fatal|died|injur|overboard|loss of)"
    r"(?!\w*[ -](?:pump|alarm|drill|door|damper|detect|extinguish|fighting|main\b|hose|sensor|safety|valve))",
    re.I,
)

_OPENING = 2_500
_DATED_OPENING = 20_000  # a foreword and contents can fill half of it
_MOST_DATES = 200
_DAYS_OF_AN_ACCIDENT = 7
_LONGEST_NAME = 6

_SHIP_LABEL = re.compile(r"^[ \t|*]*(?:(?:ship|vessel)(?:['’]?s)? )?(?:names?|imo)\b.{0,200}\s*.{0,200}", re.I | re.M)
_IMO = re.compile(r"\bI\.?M\.?O(?![a-z])\D{0,40}((?:\d{7}\b\W{0,5})+)", re.I)
SENTENCE_END = re.compile(
    r"\n|(?<!\b\d)(?<!\b\d\d)(?<!\b[A-Z][a-zO])(?<!\b[A-Z][a-z]{2})\. "
)  # not "No. 3" or "3. May"

_SHORT_MONTH = "(?:jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec)"
_MONTH = rf"(?:{_SHORT_MONTH}(?:r?uary|ch|il|[ey]|ust|[eo]m?ber)?|may)\.?"
_DAY = r"\d\d?(?: ?(?:st|nd|rd|th))?"
_YEAR = r"(?:19|20)\d\d"
_SPELLINGS = (
    rf"{_DAY}(?: of|\.)?[ /-]{{0,3}}{_MONTH}(?: ?,| in| of)?[ /-]{{0,3}}{_YEAR}",  # 3rd of March, 2019; 03MAR2019
    rf"{_MONTH} ?{_DAY}(?: ?, ?| ){_YEAR}",  # March 3, 2019
    rf"{_YEAR}[ -]{_MONTH}[ -]\d\d?(?! {_MONTH})",  # 2019 March 3
    rf"{_YEAR}(?P<mark>[./-])\d\d?(?P=mark)\d\d?",  # 2019-03-03
    rf"\d\d?[./-] ?\d\d?[./-] ?{_YEAR}",  # 3.3.2019
    r"\d\d?/\d\d?/\d\d|\d\d[.-]\d\d[.-]\d\d(?!\.\d)",  # 3/3/19; 03.03.19, but not the section 3.3.19
    rf"\d\d?(?:[/-]?{_MONTH}[/-]?| {_SHORT_MONTH} | {_MONTH} ['’])\d\d(?!:)",  # 03-Mar-19
)
_DATE = re.compile(rf"(?<![a-z\d])(?:{'|'.join(_SPELLINGS)})(?!\d)", re.I)
_TWO_DAYS = re.compile(rf"({_MONTH} \d\d?)[–/-]\d\d?(?=,? {_YEAR})", re.I)  # March 3-4, 2019
_DATE_LABEL = re.compile(
    r"\b(?-i:(?=[A-Z]))(?:date(?: and|,| ?[&/]) ?time|time and date|date of (?:the )?(?:acc|inc|occ|cas)\w+"
    r"|(?:accident|incident|occurrence) date)\b[^.]{0,40}$",
    re.I,
)
_OTHER_DAY = re.compile(
    r"\b(?:issued?|publi[sc]\w+|released?|adopted|approved|printed|revised|final|report date|date of (?:\w+ )?report)"
    r"\W+(?:(?:on|date)\W+)?(?:\w+day\W+)?$"
    r"|\b(?:had|previous|earlier|similar|sister|acquired|built|delivered|surveyed|inspected)\b",
    re.I,
)

# Words with a capital that may stand beside a ship's name without being part of it.
_BESIDE_A_NAME = re.compile(
    r"the|of|on|and|with|by|between|aboard|board|in|at|off|near|from|to|when|after|as|both|name|imo|m|v|s|t|[mfs][vts]"
    r"|vessel|ship|boat|tanker|carrier|ferry|trawler|tug|barge|yacht|dredger|containership|report|investigation"
)
_BEFORE_A_PLACE = re.compile(r"\b(?:in|at|off|near|from|for|port of) (?:the )?$", re.I)
_NAME_NUMBER = re.compile(r"\d{1,3}|[IVX]{1,4}")


def particulars(text: str, own_passages: str) -> str:
    """The title, the opening and the lines that name a ship, without sentences that turn to other accidents."""
    title = [line for line in text[:_OPENING].splitlines() if line.strip()][:1]
    parts = [*title, own_passages[:_OPENING], *_SHIP_LABEL.findall(text)[:20]]
    sentences = SENTENCE_END.split(re.sub(r"[^\S\n]+", " ", "\n".join(parts)))
    return "\n".join(sentence for sentence in sentences if sentence and not ANOTHER_ACCIDENT.search(sentence))


def imo_numbers(particulars: str) -> list[int]:
    written = re.findall(r"\d{7}", " ".join(_IMO.findall(particulars)))
    return sorted(set(map(int, parse_imo_numbers(pd.Series(written, dtype="str")).dropna())))


def possible_names(particulars: str) -> list[str]:
    """Each run of words that could be a ship's whole name. "Tern" is none in "Nordic Tern", "Tern 2" or "off Tern"."""
    names = set()
    for phrase in re.split(r"[,;:()|]", _DATE.sub(",", particulars)):
        words = list(re.finditer(r"[^\W_]+", phrase))
        for first, word in enumerate(words):
            for last in range(first, min(first + _LONGEST_NAME, len(words))) if not word[0].islower() else ():
                before, after = phrase[: word.start()][-30:], phrase[words[last].end() :][:30]
                if not words[last][0].islower() and _is_whole_name(before, after, is_one_word=first == last):
                    names.add(" ".join(each[0] for each in words[first : last + 1]))
    return sorted(names | {re.sub(r" I{1,3}$", lambda ones: f" {len(ones[0]) - 1}", name) for name in names})


def _is_whole_name(before: str, after: str, is_one_word: bool) -> bool:
    following = re.match(r"[ -](?:No\.? ?)?(\w+)", after)
    if following and _NAME_NUMBER.fullmatch(following[1]):
        return False
    neighbours = [found[1] for found in (re.search(r"(\w+)[ -]$", before), following) if found]
    is_part = any(
        word[0].isupper() and not _BESIDE_A_NAME.fullmatch(word.lower()) and not ACCIDENT_WORD.match(word)
        for word in neighbours
    )
    return not (is_one_word and (is_part or _BEFORE_A_PLACE.search(before)))


class _Written(NamedTuple):
    days: tuple[date, ...]
    is_labelled: bool  # as the accident's
    is_other: bool  # of the report itself, or of the ship's past
    tells_of_accident: bool


def accident_days(text: str, order: str | None = None) -> list[date]:
    """The accident's date, then the others within a week of it. 03/04/2019 is both its readings, unless settled."""
    written = list(_written_dates(text, order))
    if not written:
        return []
    certain = [each.days[0] for each in written if len(each.days) == 1]
    lead = max(written, key=lambda w: (w.is_labelled, not w.is_other, w.tells_of_accident))
    times = Counter(each.days for each in written if not each.is_other)
    if lead.is_labelled and times[lead.days] <= 1 < times[written[0].days]:  # a slip in the table of particulars
        lead = written[0]
    leads = [day for day in lead.days if day in certain] or list(lead.days)
    near = [day for day in certain if any(abs((day - lead).days) <= _DAYS_OF_AN_ACCIDENT for lead in leads)]
    return list(dict.fromkeys(leads + near))


def _written_dates(text: str, order: str | None) -> Iterator[_Written]:
    """Those in the opening, and the first that a later table of particulars gives."""
    lines = "\n".join(" ".join(line.split()) for line in text.splitlines() if line.strip())
    lines = _TWO_DAYS.sub(r"\1", lines)
    flat = lines.replace("\n", " ")
    title_end = 0  # a title has no full stop, but a date on a line of its own ends it
    for match in islice(_DATE.finditer(flat), _MOST_DATES):
        start, end = match.span()
        before = flat[max(start - 200, title_end) : start].rpartition(". ")[2]
        is_labelled = bool(_DATE_LABEL.search(before))
        if is_labelled or start < _DATED_OPENING:
            stands_alone = re.search(r"(?:^|\n|: )$", lines[max(start - 2, 0) : start]) and lines[end : end + 1] in "\n"
            sentence = before + flat[end : end + 200].partition(". ")[0]
            title_end = end if stands_alone else title_end
            if days := _readings(match[0], order):
                tells = not stands_alone and bool(ACCIDENT_WORD.search(sentence))
                yield _Written(days, is_labelled, bool(_OTHER_DAY.search(before)), tells)
            if is_labelled and days:
                return


@lru_cache(maxsize=_MOST_DATES)  # a report repeats its dates, and is dated both to cut it down and to link it
def _readings(written: str, order: str | None) -> tuple[date, ...]:
    """The later first. An order, or dots, settle only a date that can be read both ways."""
    days = {}
    for each in ("dmy", "mdy"):
        with suppress(InputError):  # it does not fit this order
            days[each] = parse_dates(pd.Series([written], dtype="str"), each)[0]
    days = {each: day.date() for each, day in days.items() if pd.notna(day)}
    settled = order or ("dmy" if "." in written else "")
    return (days[settled],) if settled in days else tuple(sorted(set(days.values()), reverse=True))
