"""The report's findings, each computed from the report's parts."""

from collections.abc import Iterator
from typing import Any

from modeling.analysis.intervals import FEW_ROWS
from modeling.analysis.question import Question
from modeling.analysis.sensitivity import ranked_variables
from modeling.analysis.wording import Words, digits_for, percent

Parts = dict[str, Any]
CREDITS = {
    "gisis": "International Maritime Organization, GISIS Marine Casualties and Incidents, for non-commercial use",
    "maib": "UK Marine Accident Investigation Branch, under the Open Government Licence",
    "helcom": "HELCOM",
}
PLACES = ("tells most", "comes second", "comes third")
CONSEQUENCES = {
    "loss_of_life": "people die in",
    "total_loss": "a ship is lost in",
    "pollution": "there is pollution in",
}
# Under this many bits, a variable moves no probability by more than a point or two.
NEGLIGIBLE_BITS = 0.001


def findings(parts: Parts) -> Iterator[str]:
    model, unit = parts["model"], parts["unit"]
    question, rankings = model["question"], {ranking["target"]: ranking for ranking in model["sensitivity"]}
    say, main = question.say, rankings[question.target]
    outcome = f"{say.name(question.target)} is “{say.state(question.target, question.state)}”"
    if question.cases:
        cases = f"{'reported ' * (question.bundle.study == 'accidents')}{unit}s"
        happens = CONSEQUENCES.get(question.target) if question.state == "yes" else None
        yield f"By the model, {happens or f'{outcome} in'} {_share(main['probability'])} of {cases}."
    else:
        yield f"With no findings, the chance that {outcome} is {_share(main['probability'])}."
    for place, item in zip(PLACES, _leading(main["variables"]), strict=False):
        if reach := _reach(say, item):
            yield f"{say.title(item['variable'])} {place}: the chance runs {reach}."
    if at_sea := model["open_sea"]:
        yield f"On the open sea the chance is {_share(at_sea['probability'])}."
    for worst in [each for each in model["worst"]["combinations"] if _is_common(each)][:1]:
        count = f" ({worst['matches']:,} such cases)" if worst["matches"] else ""
        chance = _share(worst["probability"])
        yield f"The worst case that is not rare is {say.findings(worst['conditions'])}, at {chance}{count}."
    for target, words in CONSEQUENCES.items():
        if (ranking := rankings.get(target)) and ranking is not main:
            most = "".join(f": {_reach(say, item)}" for item in _leading(ranking["variables"])[:1] if _reach(say, item))
            yield f"{words.capitalize()} {_share(ranking['probability'])} of reported {unit}s{most}."


def terms(parts: Parts) -> Iterator[str]:
    """What a reader of the findings alone would have to ask, and the credit that the sources ask for."""
    if parts["bundle"].study != "accidents":
        return
    if "severity" in parts["model"]["question"].variables:
        yield "“Very serious” is the IMO's grade for a death, the total loss of a ship or severe pollution."
    sources = {
        each.get("source") for each in parts["deliveries"] if each["kind"] == "accidents" and not each["synthetic"]
    }
    if credited := [credit for source, credit in CREDITS.items() if source in sources]:
        yield f"Accident records: {'; '.join(credited)}."


def leading_names(question: Question) -> list[str]:
    return [question.say.name(item["variable"]) for item in _leading(ranked_variables(question)[0])]


def _share(chance: float) -> str:
    return percent(chance, digits_for(chance))


def _is_common(effect: dict[str, Any]) -> bool:
    return effect["matches"] is None or effect["matches"] >= FEW_ROWS


def _reach(say: Words, item: dict[str, Any]) -> str | None:
    """The lowest and highest chance over a variable's states, less those that are too rare to quote."""
    common = list(filter(_is_common, item["states"]))
    if len(common) < 2:
        return None
    ends = (pick(common, key=lambda effect: effect["probability"]) for pick in (min, max))
    low, high = (f"{_share(end['probability'])} for “{say.state(item['variable'], end['state'])}”" for end in ends)
    return f"from {low} to {high}"


def _leading(ranked: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """The top of a ranking, among what is so before the outcome and does not depend on who wrote it up."""
    return [
        item
        for item in ranked
        if item["mutual_information"] > NEGLIGIBLE_BITS and item["role"] in ("condition", "event")
    ][: len(PLACES)]
