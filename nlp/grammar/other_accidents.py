"""Words that turn to another accident, and back to this one. The report reader and the sentence rules share them."""

import re

ACCIDENTS = r"(?:accidents?|incidents?|occurrences?|casualty|casualties|cases|collisions?|groundings?|fires)"
OTHER = r"(?:similar|previous|earlier|another|other|past|separate|unrelated|related)"

# A space may stand before a comma, as it does between a sentence's tokens.
ANOTHER_ACCIDENT = re.compile(
    rf"\b(?:(?<!unlike )(?<!unlike in )(?<!this and a )(?<!- )(?<!-){OTHER} (?!to )(?:\w+ ){{0,2}}"
    rf"(?:{ACCIDENTS}|inquir(?:y|ies)|investigations?)\b"
    r"|(?:19|20)\d\d(?: ?,)? (?:a similar|a sister|another) (?:vessel|ship|boat)"
    r"|sister (?:vessel|ship|boat) (?:had (?:suffered|experienced|also|previously)\b|of\b|(?-i:[A-Z]))"
    r"|(?:years?|months) (?:earlier|before|previously|ago)\b|(?:has|had|have) (?:previously|also) investigated"
    r"|previously (?:found|investigated|identified|commented|raised)|(?:commission|branch|board|bureau) has found"
    r"|(?:accidents|incidents|occurrences|groundings|collisions) involving|see also)",
    re.I,
)
THIS_ACCIDENT = re.compile(r"\b(?:this|before the|the present) (?:accident|case|occasion|incident|occurrence|casualty)")
