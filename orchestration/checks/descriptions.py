"""What the checks look for, in a few lines for Dagster's pages."""

from orchestration.home.raw import KINDS

_TABLE = "A column that the last release had must not be lost, and a new one is reported."
_CONFLICTS = "Files of one release must agree with each other."
_BY_KIND = {
    "accidents": f"{_TABLE} {_CONFLICTS} Dates and positions must be possible. New records must resemble the 300 "
    "before them in their gaps, wording, mix and number, and known records must not be revised wholesale or vanish.",
    "ships": f"{_TABLE} {_CONFLICTS}",
    "inspections": f"{_TABLE} {_CONFLICTS}",
    "exposure": _CONFLICTS,
    "ports": "The list must cover the world.",
    "weather": "A file must hold wind or waves.",
}
_LEVELS = "A warning is reported. An error quarantines the file: it is kept but not used."

DELIVERY = {
    kind: " ".join(filter(None, ["Each file must have records, and few unusable ones.", _BY_KIND.get(kind), _LEVELS]))
    for kind in KINDS
}
TRAINING = (
    "There must be accidents with a known outcome, one row each. Every variable, your own too, must keep to its "
    "declared states or bounds. An error stops the training, and the champion stays."
)
