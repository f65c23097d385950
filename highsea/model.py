"""One version of a network, with the analyses of the commands."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

from highsea.frames import frame_of
from modeling import Network
from modeling.analysis import answer, explain, scenarios, sensitivity, structure, trends, worst
from modeling.analysis.findings import Findings
from modeling.analysis.published import PublishedModel
from modeling.analysis.question import Question, ask
from modeling.bundles import Bundle
from orchestration.report.drawing import draw_network
from orchestration.report.templating import environment


@dataclass(frozen=True, repr=False)
class Answer:
    question: Question
    result: dict[str, Any]
    """What `highsea query --json` prints."""
    table: pd.DataFrame
    """A row for each state of the target."""

    @property
    def probability(self) -> float:
        """Of the adverse state, such as very serious."""
        return self.result["probability"] if self.result["answered"] else float("nan")

    def matches(self) -> pd.DataFrame:
        """The training rows that meet the findings."""
        return answer.matching_rows(self.question)

    def __repr__(self) -> str:
        return repr(self.table)

    def _repr_html_(self) -> str:
        return _cell(self.question, result=self.result)


class Model:
    """Findings are a mapping such as `{"gross_tonnage": 320, "ship_type": ["tanker", "bulk_carrier"]}`."""

    def __init__(self, bundle: Bundle) -> None:
        self.bundle, self._published = bundle, PublishedModel.opened(bundle)
        self._opening = self._published.opening

    @property
    def network(self) -> Network:
        return self._published.network

    def variables(self) -> pd.DataFrame:
        return pd.DataFrame([structure.describe_variable(self._opening, name) for name in self._opening.variables])

    def query(self, target: str | None = None, given: Findings = (), do: Findings = ()) -> Answer:
        question = ask(self._opening, target, given, do)
        result = answer.answer(question)
        return Answer(question, result, frame_of(_by_state(result), result))

    def compare(self, target: str | None = None, given: Findings = (), *, versus: Findings) -> pd.DataFrame:
        result = answer.compare_answers(ask(self._opening, target, given), versus)
        a, b = result["a"], result["b"]
        columns = {"a": _by_state(a)["probability"], "b": _by_state(b)["probability"]}
        if not result["cannot_tell"]:
            columns |= {"difference": result["difference"], "interval": result["difference_interval"]}
        return frame_of(columns, result | {"notes": a["notes"], "warnings": a["warnings"] + b["warnings"]})

    def explain(self, target: str | None = None, given: Findings = (), state: str | None = None) -> pd.DataFrame:
        result = explain.explain(ask(self._opening, target, given, state=state))
        return frame_of(result["findings"], result)

    def sensitivity(self, target: str | None = None, given: Findings = (), state: str | None = None) -> pd.DataFrame:
        result = sensitivity.sensitivity(ask(self._opening, target, given, state=state))
        return frame_of(pd.json_normalize(result["variables"], sep="_").drop(columns="states", errors="ignore"), result)

    def table(self, target: str | None = None, given: Findings = (), *, by: str) -> pd.DataFrame:
        result = scenarios.cross_table(ask(self._opening, target, given), by)
        rows = {
            row["state"]: ({} if row["unknown"] else row["posterior"]) | {"matches": row["matches"]}
            for row in result["rows"]
        }
        return frame_of(pd.DataFrame.from_dict(rows, orient="index").rename_axis(result["by"]), result)

    def worst(
        self, target: str | None = None, given: Findings = (), size: int = 2, among: Sequence[str] = ()
    ) -> pd.DataFrame:
        result = worst.worst_combinations(ask(self._opening, target, given), size, among=among)
        return frame_of(result["combinations"], result)

    def trends(self, by: str = "waters", since: int | None = None) -> pd.DataFrame:
        result = trends.trends(self.bundle, by, since)
        return frame_of(trends.table(result), result)

    def score(self, cases: pd.DataFrame, target: str | None = None) -> pd.DataFrame:
        """The target's probabilities for each row. An empty cell is taken as not known."""
        return self._published.predict_proba(cases, ask(self._opening, target).target)

    def __repr__(self) -> str:
        return f"<{self.bundle.study} model {self.bundle.version}, of {len(self._opening.variables)} variables>"

    def _repr_html_(self) -> str:
        return _cell(self._opening, drawing=draw_network(self._opening, structure.describe_arcs(self._opening)))


def _cell(question: Question, drawing: str = "", result: dict[str, Any] | None = None) -> str:
    template = environment().get_template("cell.html")
    return template.render(say=question.say, notes=question.bundle.notes, drawing=drawing, result=result)


def _by_state(result: dict[str, Any]) -> dict[str, Any]:
    chances = result["posterior"] if result["answered"] else dict.fromkeys(result["posterior"], float("nan"))
    if not result["support"]:
        return {"probability": chances}
    return {"probability": chances, "interval": result["interval"], "matches": result["support"]["outcomes"]}
