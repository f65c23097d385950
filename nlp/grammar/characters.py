"""One spelling for characters that look alike. Every text passes through here before any rule reads it."""

import html
import re
import unicodedata

EMPTY_BOX, TICKED_BOX = "☐", "☒"

_MARKUP = re.compile(
    r"</?(?:b|i|u|em|strong|span)>|\*\*|__+|^> |(?<![\w*])\*(?=\w[^*\n]{0,80}\*)|(?<=\w)\*(?![\w*])", re.M
)
_BLANK_TO_TICK = re.compile(r"^_{2,5}(?= \w)", re.M)
_BREAK_TAG = re.compile(r"</?(?:p|br|li|ul|div) ?/?>")
_INVISIBLE = re.compile(
    "\x1b\\[[0-9;]*[A-Za-z]|[\u00ad\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufe00-\ufe0f\ufeff\ud800-\udfff"
    "\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f]"
)
# The private characters are those of the Symbol and Wingdings fonts, which Word uses for bullets and tick boxes.
_ALIKE = {
    "-": "‐‑‒−⁃﹣",
    "•": "▪●◦‣∙■➢►\uf0b7\uf0a7\uf0d8",
    EMPTY_BOX: "○◯□▢◻◽❏❑❒⬜⚪🔲🔳\u20de\uf0a8\uf06f\uf071\uf0a3",
    TICKED_BOX: "☑⊠✅✓✔🗹🗷\uf0fe\uf0fd\uf078",
}
_PLAIN = str.maketrans({other: plain for plain, others in _ALIKE.items() for other in others})
_BEFORE_COMPOSING = [
    (re.compile("\u00ad(?=\r?\n)|(?<=[a-z])–(?=[a-z])"), "-"),
    (re.compile(r"(?<=\w)[’‘ʼ´`′](?=\w)"), "'"),
    (re.compile(r"(?<=[a-z]{3})[¹²³⁰⁴-⁹]+"), ""),  # a footnote's mark, which would become part of the word
    # Extraction leaves a space after a ligature. Only "ff" can end a word, and these endings are no words.
    (re.compile(r"(?<=ﬀ) (?=(?:e[cnr]|[io]c|ort|ix|air|old|le)(?!ho|gin|ect))"), ""),
]
_SPLIT_LIGATURE = re.compile(r"(?<=f[il])(?<![Ww]ifi)(?<!-fi) (?=[a-z])")
_BOXES = [  # a cross in a box is a tick, and outside one is a no
    (re.compile(rf"\[ ?[xX✗✘❌{TICKED_BOX}] ?\]|\(X\)"), TICKED_BOX),
    (re.compile(r"\[[ _-]{0,3}\]|\([ _]{1,3}\)|[✗✘❌]"), EMPTY_BOX),
]


def normalise(text: str) -> str:
    """Without markup and invisible characters, in Unicode's form NFKC. Line and page breaks stay."""
    text = html.unescape(_BREAK_TAG.sub("\n", _MARKUP.sub("", _BLANK_TO_TICK.sub(EMPTY_BOX, text))))
    if not text.isascii():
        for pattern, plain in _BEFORE_COMPOSING:
            text = pattern.sub(plain, text)
        text = text.translate(_PLAIN)
    text = _SPLIT_LIGATURE.sub("", unicodedata.normalize("NFKC", _INVISIBLE.sub("", text)))
    for pattern, box in _BOXES:
        text = pattern.sub(box, text)
    return text
