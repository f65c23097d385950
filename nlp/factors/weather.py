"""Wind speed and wave height as a text states them, in metres a second and metres."""

import re
from collections.abc import Iterator

MAX_WIND_SPEED = 80.0
MAX_WAVE_HEIGHT = 30.0

_SMALL = "zero one two three four five six seven eight nine ten eleven twelve"
_TENS = "twenty thirty forty fifty sixty seventy"
_NUMBER_WORDS = {word: number for number, word in enumerate(_SMALL.split())} | {"fifteen": 15}
_NUMBER_WORDS |= {word: 10 * number for number, word in enumerate(_TENS.split(), 2)}
_NUMBER = (
    rf"(?:\d{{1,3}}(?:[.,]\d{{1,2}})?(?!\d)|(?:{_TENS.replace(' ', '|')})[ -]five\b|(?:{'|'.join(_NUMBER_WORDS)})\b)"
)
_AMOUNT = (
    rf"(?<![\d.,])(?:(?<!\w)|(?<=[nsew ]x)|(?<=\bf))(?P<low>{_NUMBER})"
    rf"(?:-? ?(?:m |ft |knots |kts )?(?:[-–~/]|to|or|and) ?(?P<high>{_NUMBER}))?"
)
_SPEEDS = {
    r"knots?|kts?|kn": 0.514444,
    r"m ?/ ?s(?:ec)?|ms-1|met(?:re|er)s? (?:per|a) second": 1.0,
    r"km/?hr?|kph|(?:km|kilomet(?:re|er)s) (?:per|an) hour": 1 / 3.6,
    r"mph|miles (?:per|an) hour": 0.44704,
}
_HEIGHTS = {r"m(?! ?/)|met(?:re|er)s?|mtr?s?": 1.0, r"ft|feet|foot": 0.3048, "cm": 0.01}

_DIRECTION = r"(?:(?:north|south|east|west)\w{0,20}|[nsew]{1,3}(?:['’]?ly)?)"
# Only words that describe the weather may stand between it and its figure, or "the wind rose and the ship made
# 12 knots" would be a wind of 12 knots.
_BETWEEN = (
    r"(?:[ ,:()-]{1,3}(?:was|were|is|are|had|been|of|at|from|the|a|an|to|up|with|in|about|around|approx\w*|over|some"
    r"|between|more|than|excess|exceeding|reach\w+|blow\w+|blew|increas\w+|ris\w+|rose|freshen\w+|estimated|recorded"
    r"|average|averaging|mean|speeds?|force|strength|velocity|heights?|high|running|time|direction|and|strong|moderate"
    r"|came|being|generally|higher|order|region|accident|incident|gale|x|reported(?:ly)?|described|as|be|light|variable"
    r"|sustained|steady|mainly|eas(?:ed|ing)|decreas\w+|dropped|building|built|measured|observed|hs"
    rf"|\d{{2,3}}(?: ?°| degrees)|{_DIRECTION})(?![\w/])){{0,14}}[ ,:()-]{{1,3}}"
)
_WIND_NOUN = r"(?<!into the )(?<!before the )(?<!against the )(?<!relative )(?<!apparent )(?:winds?|breeze|blowing)"
_SEA = r"(?:waves?|swells?|seas|sea(?= (?:height|state|was))|sea(?=:))"


def _measures(thing: str, units: dict[str, float]) -> list[tuple[re.Pattern[str], float]]:
    quality = rf"(?:[ -](?:high|of|[\w-]{{1,16}}ly|{_DIRECTION})){{0,3}}"
    not_a_distance = r"(?! (?:from(?! the (?:north|south|east|west|[nsew]{1,3}\b))|away|off|long|deep|below|apart))"
    return [
        (re.compile(pattern), factor)
        for unit, factor in units.items()
        for pattern in (
            rf"\b{thing}{_BETWEEN}{_AMOUNT}(?:,? gusting (?:to )?\d\d)?[ -]?(?:{unit})\b"
            + not_a_distance * (units is _HEIGHTS),
            rf"{_AMOUNT}[ -]?(?:{unit}){quality} {thing}\b",
        )
    ]


_WIND = _measures(_WIND_NOUN, _SPEEDS)
_WAVES = _measures(_SEA, _HEIGHTS)
_BEAUFORT = [
    re.compile(
        r"\b(?:(?<!air )(?<!task )(?<!into )(?<!police )(?<!border )force|beaufort|bft?\.?)"
        rf"(?: scale| force| was| of| about| number){{0,3}}:? {_AMOUNT}"
        r"(?![ -]{0,2}(?:\d|kn|kt|m\b|m/|met|mile|km|kg|ton|t\b|g\b|%|times|to \d))"
    ),
    re.compile(rf"{_AMOUNT} ?(?:bft?|(?:(?:on|in) (?:the )?)?beaufort)\b"),
    # As in a logbook, where a figure after the direction is a force: "wind SW 6", "wind NEx3", "wind F5".
    re.compile(
        rf"\bwinds?(?: was| were| force)?[ :-]{{1,3}}(?:(?:{_DIRECTION}[ x/,-]{{0,3}}){{1,3}}f?|f){_AMOUNT}"
        r"(?= ?[,;)]|\.?$| (?:and|with|sea)\b)"
    ),
]
_WIND_WORDS = ("wind", "blowing", "breeze", "gale", "force", "beaufort", "bf")
_SEA_WORDS = ("wave", "swell", "seas", "sea height", "sea state", "sea was", "sea:")
_NOT_OBSERVED = re.compile(
    r"\b(?:forecast\w*|predict\w*|warnings?|limit\w*|design\w*|expected|if|should|maximum|when\b.{0,20}\b(?:is|are))\b"
    r"|\bgust.{0,18}$"
)
_TURN = re.compile(r".*(?:\b(?:although|despite)\b[^,]*,|\bbut (?=the ))")
_FORETOLD = re.compile(r".{0,18}forecast|[\w ]{0,18}\b(?:was|were|is|are|been) (?:expected|predicted)")
_REACH = 120


def wind_speed(text: str) -> float | None:
    """The first mean wind that a text states; a range gives its middle. Forecasts, limits and gusts do not count."""
    for sentence in _sentences_with(_WIND_WORDS, text):
        speeds = [amount * factor for pattern, factor in _WIND for amount in _amounts(pattern, sentence)]
        forces = [force for pattern in _BEAUFORT for force in _amounts(pattern, sentence) if force <= 12]
        speeds += [0.836 * force**1.5 for force in forces]  # the formula that defines the scale
        if speeds and speeds[0] <= MAX_WIND_SPEED:
            return round(speeds[0], 1)
    return None


def wave_height(text: str) -> float | None:
    heights = (
        amount * factor
        for sentence in _sentences_with(_SEA_WORDS, text)
        for pattern, factor in _WAVES
        for amount in _amounts(pattern, sentence)
    )
    return next((round(height, 1) for height in heights if height <= MAX_WAVE_HEIGHT), None)


def _sentences_with(words: tuple[str, ...], text: str) -> list[str]:
    text = text.lower()
    present = [word for word in words if word in text]
    sentences = text.replace("approx. ", "approx ").replace("\n", ". ").split(". ") if present else []
    return [sentence for sentence in sentences if any(word in sentence for word in present)]


def _amounts(pattern: re.Pattern[str], sentence: str) -> Iterator[float]:
    for match in pattern.finditer(sentence):
        before = sentence[max(match.start("low") - _REACH, 0) : match.start("low")]
        if not _NOT_OBSERVED.search(_TURN.sub("", before)) and not _FORETOLD.match(sentence, match.end()):
            numbers = [_number(text) for text in (match["low"], match["high"]) if text]
            yield sum(numbers) / len(numbers)


def _number(text: str) -> float:
    if text[0].isdigit():
        return float(text.replace(",", "."))
    return sum(_NUMBER_WORDS[word] for word in re.split("[ -]", text))
