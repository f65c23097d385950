"""Whether a human-error model may become champion. No records can test it, so the gate looks for slips."""

from modeling.bundles import Bundle
from modeling.human_error.example import NOTE
from modeling.human_error.factors import TOTAL

CERTAIN = 0.9999


def refusal(bundle: Bundle, champion: Bundle | None) -> str | None:
    chance = bundle.documents["metrics"]["headline"][TOTAL]
    if chance >= CERTAIN:
        return "by these answers every emergency is mishandled; see whether 1 was typed for 1%"
    if chance == 0:
        return "by these answers no emergency is ever mishandled; give a small number in place of 0"
    if champion and NOTE in bundle.notes and NOTE not in champion.notes:
        return "it has illustrative answers, and the champion has those of experts alone"
    return None
