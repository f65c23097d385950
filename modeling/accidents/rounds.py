"""The order in which arcs compete for room.

Exact inference allows only a few parents for each outcome. A search that took the largest gains first would spend
that room on arcs between conditions, which say little about any outcome. The order was chosen on the accidents up
to 2016 and, for severity and type, up to 2020.
"""

from collections.abc import Collection
from itertools import product
from math import log, prod

from modeling.accidents.skeleton import DEATH, EVENT, TOTAL_LOSS
from modeling.network.graph import Arc
from modeling.tsets.problem import Round
from modeling.tsets.search import Search

CORE_CELLS = 26_000  # The combinations of the core's states and the type's.
OFTEN = 0.05  # With a smaller share of gaps, a variable keeps its place in the causal order.


def rounds(search: Search) -> list[Round]:
    variables, outcomes, core = search.problem.variables, search.problem.outcomes, _core(search)
    conditions, texts, responses, reporting, counting = (
        [name for name in search.sizes if variables[name].role == role and name not in core]
        for role in ("condition", "text", "response", "reporting", "counting")
    )
    main, later = outcomes[0], [name for name in outcomes if name != EVENT]
    leading = [name for name in later if name in (main, DEATH, TOTAL_LOSS)]
    minor, gaps = [*conditions, *texts, *responses], search.gaps

    def allowed(parents: Collection[str], children: Collection[str]) -> list[Arc]:
        return [(parent, child) for parent, child in search.allowed if parent in parents and child in children]

    # What gets recorded, and what a writer cites, depend on what happened. These arcs point against the causal order.
    # A lost ship explains most of it; under the grade, such a value would count again what the flag has told.
    happened = [name for name in (EVENT, TOTAL_LOSS if TOTAL_LOSS in outcomes else main) if name in outcomes]
    with_gaps = [name for name in (*conditions, *texts) if name in gaps and gaps[name].mean() >= OFTEN]
    recording = list(product(dict.fromkeys(happened), with_gaps))
    # Of two values that are recorded together, such as all that a position gives, only one may tell that they were.
    twins = [
        (a, b) for a, b in allowed(conditions, reporting) if a in gaps and b in gaps and (gaps[a] == gaps[b]).all()
    ]
    from_central = [*allowed(core, core), *allowed([*core, main, EVENT, *reporting], [*minor, *reporting])]
    return [
        Round([arc for arc in allowed(search.sizes, [EVENT]) if arc in search.favoured], on_gaps=False),
        Round(allowed(core, [EVENT])),
        Round(allowed(minor, [EVENT]), on_gaps=False),
        Round(allowed([*core, *outcomes], later)),
        Round(twins),
        Round(allowed([main, EVENT, DEATH], [*responses, *reporting])),
        # Narratives and consequences are recorded in the same years, so given both, that must not count twice.
        Round(allowed([*core, main, EVENT, *texts], counting)),
        Round([arc for arc in allowed(minor, leading) if arc[0] in conditions or arc in search.favoured], False),
        Round([arc for arc in recording if arc[0] == EVENT and arc[1] in texts], on_gaps=False),
        Round(allowed([*core, *minor, main, EVENT], texts), on_gaps=False),
        Round([*from_central, *(arc[::-1] for arc in allowed(texts, texts)), *recording]),
        Round([*from_central, *allowed(minor, [*minor, *reporting])]),
        Round(allowed([*conditions, *texts], later)),
    ]


def _core(search: Search) -> list[str]:
    """The conditions that tell most about what follows the type, for the room that they take.

    All outcomes may have these as parents, so the network has one large clique and not several.
    """
    outcomes, sizes = search.problem.outcomes, search.sizes
    later = [name for name in outcomes if name != EVENT] or [EVENT]
    founding = [arc for arc in search.problem.founding() if arc in search.required]
    core = list(dict.fromkeys(a for a, b in search.required if b in outcomes and a not in outcomes))
    conditions = [name for name in sizes if search.problem.variables[name].role == "condition"]

    def gain(name: str, outcome: str) -> float:
        beside = [*core, *(parent for parent, child in founding if child == outcome)]
        return max(search.gain((name, outcome), beside, on_gaps=False), 0)

    while True:
        room = CORE_CELLS / prod(sizes.get(name, 1) for name in [*core, EVENT])
        fitting = [name for name in conditions if name not in core and sizes[name] <= room]
        worth = {name: round(sum(gain(name, each) for each in later) / log(sizes[name]), 6) for name in fitting}
        if not any(worth.values()):
            return core
        core.append(max(worth, key=worth.__getitem__))
