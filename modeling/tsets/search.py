"""TSETS: a scored search for arcs in which data, text and the expert file all count."""

from collections.abc import Collection, Mapping, Sequence
from functools import partial
from itertools import permutations
from math import inf, log2, prod
from typing import Any

import numpy as np

from modeling.errors import ModelError
from modeling.learning.climbing import arc_matrix, climb
from modeling.learning.cliques import clique_cells
from modeling.network.graph import Arc, parents_from_arcs
from modeling.tsets.problem import Problem, TextSupport
from modeling.tsets.score import SoftmaxEvidence

TABLE_CELLS = 50_000
CLIQUE_CELLS = 3_000_000
SHORTLIST = 5
OUTCOME_ARC_COST = 1.0  # The prior log odds against an arc of an outcome.


class Search:
    def __init__(
        self,
        problem: Problem,
        sizes: Mapping[str, int],
        evidence: SoftmaxEvidence,
        text: Mapping[Arc, TextSupport],
        for_inference: bool = True,
        recorded: SoftmaxEvidence | None = None,
        gaps: Mapping[str, np.ndarray] | None = None,
    ) -> None:
        """A structure that is only counted, and never queried, needs no cap on its cliques.

        `recorded` is the evidence of recorded values alone, where `evidence` takes a gap as a state. Both have
        their columns in the order of `sizes`. `gaps` marks the rows that have that state.
        """
        self.recorded, self.gaps = recorded or evidence, gaps or {}
        self.for_inference = for_inference
        self.problem, self.sizes, self.evidence, self.text = problem, sizes, evidence, text
        self._names, self._shape = list(sizes), np.array(list(sizes.values()))
        expert = problem.expert
        self.favoured = expert.opinions("favoured")
        self.required = [arc for arc in problem.required() if set(arc) <= sizes.keys()]
        self.closed, self.forbidden = expert.assumptions(), expert.opinions("forbidden")
        self._log_priors: dict[Arc, float] = {}  # `cache` on a method would keep this search's rows in memory
        self.candidates = self._shortlist() if problem.allowed is None else problem.allowed
        self.allowed = self._permitted(
            [arc for arc in permutations(sizes, 2) if arc in self.candidates or arc in self.favoured]
        )
        if not self.fits(self.required):
            raise ModelError(
                f"The required arcs make the network too large for exact inference: a table may have {TABLE_CELLS:,} "
                f"cells and all cliques {CLIQUE_CELLS:,}. Require fewer arcs in the expert file."
            )

    def _permitted(self, arcs: Sequence[Arc]) -> list[Arc]:
        return [arc for arc in arcs if arc not in self.forbidden and arc[1] not in self.closed]

    def _shortlist(self) -> set[Arc]:
        """Without a skeleton: all the outcomes' arcs, and those between each variable and the few most tied to it."""
        arcs = set(filter(self._is_direct, permutations(self.sizes, 2)))
        for position, child in enumerate(self._names):
            others = np.delete(np.arange(len(self._names)), position)
            ties = self.evidence.with_each(position, [], others.tolist()).round(6)
            for parent in others[np.argsort(-ties, kind="stable")[:SHORTLIST]]:
                arcs |= {(self._names[parent], child), (child, self._names[parent])}
        return arcs

    def log_prior(self, arc: Arc) -> float:
        if arc not in self._log_priors:
            favour = self.favoured[arc].log_odds if arc in self.favoured else 0.0
            cost = OUTCOME_ARC_COST if self._is_direct(arc) else self.problem.doubling_cost * log2(self.sizes[arc[0]])
            self._log_priors[arc] = self.text.get(arc, TextSupport()).log_odds + favour - cost
        return self._log_priors[arc]

    def chosen(self) -> list[Arc]:
        """The arcs that earn their place, and the required ones.

        Unless the problem has rounds of its own, those of the outcomes are chosen first, so that no other arc takes
        their room in a table.
        """
        if self.problem.rounds is None:
            direct = self._climb(list(filter(self._is_direct, self.allowed)), self.evidence, self.required)
            return self._climb(self.allowed, self.evidence, self.required, direct)
        arcs = self.required
        for offered, on_gaps in self.problem.rounds(self):
            kept = set(arcs).difference(offered).union(self.required)
            arcs = self._climb(self._permitted(offered), self.evidence if on_gaps else self.recorded, kept, arcs)
        return arcs

    def _is_direct(self, arc: Arc) -> bool:
        return arc[0] in self.problem.outcomes or arc[1] in self.problem.outcomes

    def _climb(
        self, allowed: Sequence[Arc], evidence: SoftmaxEvidence, kept: Collection[Arc], start: Sequence[Arc] = ()
    ) -> list[Arc]:
        return climb(
            self._names,
            partial(self._toggles, evidence),
            allowed,
            kept,
            start,
            log_prior={arc: self.log_prior(arc) for arc in allowed},
            feasible=self._cliques_fit if self.for_inference else None,
        )

    def _toggles(
        self, evidence: SoftmaxEvidence, child: int, parents: list[int], others: np.ndarray
    ) -> tuple[float, np.ndarray]:
        if not len(others):  # In most rounds, most families have no choice to make.
            return 0.0, np.empty(0)
        sizes, offered = self._shape.tolist(), others.tolist()
        room = self._most_cells(self._names[child]) // prod(sizes[member] for member in (child, *parents))
        scores = np.full(len(sizes), -inf)
        if not room:
            return -inf, scores[others]
        if candidates := [other for other in offered if sizes[other] <= room and other not in parents]:
            scores[candidates] = evidence.with_each(child, parents, candidates)
        for parent in set(parents).intersection(offered):
            scores[parent] = evidence.of_family(child, [other for other in parents if other != parent])
        return evidence.of_family(child, parents), scores[others]

    def connected(self, arcs: Sequence[Arc]) -> list[Arc]:
        """With the best further arcs that put each variable above an outcome or, failing that, below one."""
        arcs = list(arcs)
        outcomes = [name for name in self.problem.outcomes if name in self.sizes]
        useless: set[Arc] = set()
        while True:
            above, below = _reached(outcomes, [arc[::-1] for arc in arcs]), _reached(outcomes, arcs)
            options = [arc for arc in self.allowed if arc[0] not in above and arc[1] in above]
            linked = _reached(above, arcs)
            options += [arc for arc in self.allowed if arc[0] in below and arc[1] not in linked]
            parents = parents_from_arcs(self.sizes, arcs)
            ranked = sorted(
                (arc for arc in options if arc not in useless and self._table_fits(arc[1], [*parents[arc[1]], arc[0]])),
                key=lambda arc: -round(self.gain(arc, parents[arc[1]]) + self.log_prior(arc), 6),
            )
            for arc in ranked:
                if arc[0] not in _reached([arc[1]], arcs) and self.fits([*arcs, arc]):
                    arcs.append(arc)
                    break
                useless.add(arc)
            else:
                return arcs

    def skeleton(self) -> list[Arc]:
        """TS: the skeleton's arcs in their declared order, as far as the usual cap allows. No source has a say."""
        arcs: list[Arc] = []
        for arc in self.problem.skeleton:
            parents = [parent for parent, child in [*arcs, arc] if child == arc[1]]
            known = set(arc) <= self.sizes.keys()
            if known and self._cells(arc[1], parents) <= TABLE_CELLS and self.fits([*arcs, arc]):
                arcs.append(arc)
        return arcs

    def gain(self, arc: Arc, parents: Sequence[str], on_gaps: bool = True) -> float:
        """What the data gives for the arc, beside the child's other parents."""
        parent, child = arc
        others = [other for other in parents if other != parent]
        evidence = self.evidence if on_gaps else self.recorded
        return evidence(child, [*others, parent]) - evidence(child, others)

    def record(self, arc: Arc, gain: float, kept_by: str, strength: float) -> dict[str, Any]:
        """What each source said of one arc."""
        required, favoured = self.problem.required(), self.favoured.get(arc)
        return {
            "parent": arc[0],
            "child": arc[1],
            "kept_by": kept_by,
            "data": {"gain": gain, "strength": strength},
            "text": self.text.get(arc, TextSupport())._asdict(),
            "expert": {
                "status": "required" if arc in required else "favoured" if favoured else None,
                "log_odds": favoured.log_odds if favoured else 0.0,
                "reason": required.get(arc, favoured.reason if favoured else None),
            },
        }

    def fits(self, arcs: Collection[Arc]) -> bool:
        parents = parents_from_arcs(self.sizes, arcs)
        small = all(self._table_fits(child, others) for child, others in parents.items())
        return small and self._cliques_fit(arc_matrix(self._names, arcs))

    def _cliques_fit(self, arcs: np.ndarray) -> bool:
        return clique_cells(self._shape, arcs) <= CLIQUE_CELLS

    def _table_fits(self, child: str, parents: Sequence[str]) -> bool:
        return self._cells(child, parents) <= self._most_cells(child)

    def _most_cells(self, child: str) -> int:
        return self.problem.table_cells.get(child, TABLE_CELLS)

    def _cells(self, child: str, parents: Sequence[str]) -> int:
        return prod(self.sizes[name] for name in (child, *parents))


def _reached(starts: Collection[str], arcs: Collection[Arc]) -> set[str]:
    reached = set(starts)
    while fresh := {child for parent, child in arcs if parent in reached} - reached:
        reached |= fresh
    return reached
