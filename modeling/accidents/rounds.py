"""The order in which arcs compete for room.

Exact inference allows only a few parents for each outcome. A search that took the largest gains first would spend
that room on arcs between conditions, which say little about any outcome.
"""

from itertools import permutations, product
from math import log, prod

from modeling.accidents.skeleton import EVENT
from modeling.tsets.search import Round, Search

CORE_CELLS = 26_000  # The combinations of the core's states and the type's.


def rounds(search: Search) -> list[Round]:
    outcomes, core, allowed = search.problem.outcomes, _core(search), search.allowed
    conditions, texts, reporting = (
        [name for name in search.sizes if search.problem.variables[name].role == role and name not in core]
        for role in ("condition", "text", "reporting")
    )
    of_ship = [name for name in reporting if search.problem.variables[name].of_ship]
    central = {*core, *outcomes}
    leading = [name for name in outcomes if name in (outcomes[0], EVENT, "loss_of_life", "total_loss")]
    into_outcomes = [(a, b) for a, b in allowed if b in outcomes]
    # Only outcomes that most rows have get children. EM would fill the gaps of the others to suit their children.
    known = [name for name in outcomes if name in (outcomes[0], EVENT)]
    others = [
        (a, b)
        for a, b in allowed
        if b not in outcomes and (a in core or b not in core) and (a in known or a not in outcomes)
    ]
    # Whether a value gets recorded, and what a writer cites, also depend on what happened.
    recorded_for = list(product(known, [*conditions, *texts]))
    return [
        Round([(a, b) for a, b in into_outcomes if b == EVENT and (a, b) in search.favoured], on_gaps=False),
        Round([(a, b) for a, b in into_outcomes if b == EVENT or a in central]),
        Round([(a, b) for a, b in others if b in reporting and (a == outcomes[0] or (a == EVENT and b in of_ship))]),
        Round([(a, b) for a, b in into_outcomes if a not in central and b != EVENT and b in leading], on_gaps=False),
        Round([(a, b) for a, b in recorded_for if a == EVENT and b in texts], on_gaps=False),
        Round([(a, b) for a, b in others if b in texts], on_gaps=False),
        Round([*((a, b) for a, b in others if a in central or a in reporting), *permutations(texts, 2), *recorded_for]),
        Round(others),
    ]


def _core(search: Search) -> list[str]:
    """The conditions that tell most about what follows the type, for the room that they take.

    All outcomes may have these as parents, so the network has one large clique and not several.
    """
    outcomes = search.problem.outcomes
    later = [name for name in outcomes if name != EVENT] or [EVENT]
    founding = [arc for arc in search.problem.founding() if arc in search.required]
    core = [parent for parent, child in search.required if child in outcomes and parent not in outcomes]
    core = list(dict.fromkeys(core))
    conditions = [name for name in search.sizes if search.problem.variables[name].role == "condition"]
    while True:
        room = CORE_CELLS / prod(search.sizes.get(name, 1) for name in [*core, EVENT])
        worth = {
            name: sum(
                max(search.gain((name, each), [*core, *(a for a, b in founding if b == each)], on_gaps=False), 0)
                for each in later
            )
            / log(search.sizes[name])
            for name in conditions
            if name not in core and search.sizes[name] <= room
        }
        if not any(worth.values()):
            return core
        core.append(max(worth, key=lambda name: round(worth[name], 6)))
