"""The report's sentences: what the model found, and what it cannot tell. Each is computed from the report's parts."""

from collections.abc import Iterator
from typing import Any

from modeling.analysis.answer import FEW_ROWS
from orchestration.report.wording import conditions, listed, percent, sentence_case, state_words, words

Parts = dict[str, Any]
CREDITS = {
    "gisis": "International Maritime Organization, GISIS Marine Casualties and Incidents, for non-commercial use",
    "maib": "UK Marine Accident Investigation Branch, under the Open Government Licence",
    "helcom": "HELCOM",
}
PLACES = ("tells most", "comes second", "comes third")
SPARSE = 0.5
TREND_YEARS = 3
# Under this many bits, a variable moves no probability by more than a point or two.
NEGLIGIBLE_BITS = 0.001


def findings(parts: Parts) -> Iterator[str]:
    if parts["model"]:
        yield from _model_findings(parts)
    if parts["trends"]:
        yield from _trend(parts["trends"])
    if parts["validation"]:
        yield _skill(parts["validation"], parts["unit"])


def terms(parts: Parts) -> Iterator[str]:
    """What a reader of the findings alone would have to ask, and the credit that the sources ask for."""
    if parts["bundle"].study != "accidents":
        return
    yield "“Very serious” is the IMO's grade for a death, the total loss of a ship or severe pollution."
    if parts["model"] and "imo_band" in parts["model"]["question"].model.variables:
        yield "The IMO band is the range of a ship's IMO number: the higher, the newer the ship."
    sources = {
        each.get("source") for each in parts["deliveries"] if each["kind"] == "accidents" and not each["synthetic"]
    }
    if credited := [credit for source, credit in CREDITS.items() if source in sources]:
        yield f"Accident records: {'; '.join(credited)}."


def limits(parts: Parts) -> Iterator[str]:
    if not parts["model"]:
        return
    model, unit, variables = parts["model"]["question"].model, parts["unit"], parts["model"]["variables"]
    if parts["bundle"].study == "accidents":
        yield (
            "It knows reported accidents only. It gives the type and severity of an accident that has happened and "
            "was reported, not the chance of having one."
        )
        if cited := sum("cited" in variable.states for variable in model.variables.values()):
            yield (
                f"The {cited} factors that are “cited” or not were read by a program from narratives, written once the "
                "outcome was known. They show what investigators wrote down, and cannot be used to predict."
            )
    yield "A difference between two groups is an association. It need not be what changing the factor would achieve."
    if reporting := [words(item["name"]) for item in variables if item["group"] == "reporting"]:
        yield f"The reporting variables ({', '.join(reporting)}) largely reflect who reports what, not who is safer."
    if model.absent:
        yield f"It says nothing of {listed([words(name) for name in model.absent])}, for lack of data."
    for column, reason in parts["bundle"].documents.get("left_out", {}).items():
        yield f"The column {column} was left out: {reason}."
    known = [item for item in variables if item["rows"]]
    if sparse := [item for item in known if item["observed"] < SPARSE * item["rows"]]:
        shares = [f"{words(item['name'])} ({percent(item['observed'] / item['rows'], 0)})" for item in sparse]
        yield f"These are known for under half of the {unit}s, which may not be typical ones: {listed(shares)}."
    years = sorted({item["last_year"] for item in variables} - {None})
    for year in years[:-1]:
        ended = [words(item["name"]) for item in variables if item["last_year"] == year]
        yield f"Nothing is known after {year} about {listed(ended)}."
    counts = {conditions({item["name"]: state["state"]}): state["rows"] for item in known for state in item["states"]}
    if unseen := [label for label, rows in counts.items() if not rows]:
        yield f"No {unit} is known to have these, so their figures are only assumed: {listed(unseen, most=12)}."
    if rare := [f"{label} ({rows})" for label, rows in counts.items() if 0 < rows < FEW_ROWS]:
        yield f"Answers that involve these rest on fewer than {FEW_ROWS} {unit}s: {listed(rare, most=12)}."


def _model_findings(parts: Parts) -> Iterator[str]:
    question, unit = parts["model"]["question"], parts["unit"]
    outcome = f"{words(question.target)} is “{state_words(question.state, question.target)}”"
    chance = percent(float(question.posterior[question.index]), 0)
    if question.cases:
        cases = f"{'reported ' * (question.bundle.study == 'accidents')}{unit}s"
        yield f"By the model, {outcome} in {chance} of {cases}. It learnt from {len(question.cases):,}."
    else:
        yield f"With no findings, the chance that {outcome} is {chance}."
    main, *others = (_leading(ranking, question.target) for ranking in parts["model"]["sensitivity"])
    for place, item in zip(PLACES, main, strict=False):
        if reach := _reach(item):
            yield f"{sentence_case(item['variable'])} {place}: the chance runs {reach}."
    if at_sea := parts["model"]["open_sea"]:
        names = _names(_leading(at_sea, question.target))
        factors = f", and is most closely tied to {names}" if names else ""
        yield f"On the open sea the chance is {percent(at_sea['probability'], 0)}{factors}."
    for worst in parts["model"]["worst"]["combinations"][:1]:
        count = f"; {worst['matches']:,} {unit}s were like that" if worst["matches"] else ""
        yield (
            f"The worst case that is not rare ({conditions(worst['conditions'])}) raises the chance to "
            f"{percent(worst['probability'], 0)}{count}."
        )
    for target, leading in zip(question.model.targets[1:], others, strict=True):
        if leading:
            yield f"{sentence_case(target)} itself is most closely tied to {_names(leading)}."


def _reach(item: dict[str, Any]) -> str | None:
    """The lowest and highest chance over a variable's states, less those that are too rare to quote."""
    common = [effect for effect in item["states"] if effect["matches"] is None or effect["matches"] >= FEW_ROWS]
    if len(common) < 2:
        return None
    ends = (pick(common, key=lambda effect: effect["probability"]) for pick in (min, max))
    low, high = (
        f"{percent(end['probability'], 0)} for “{state_words(end['state'], item['variable'])}”" for end in ends
    )
    return f"from {low} to {high}"


def _names(ranked: list[dict[str, Any]]) -> str:
    return listed([words(item["variable"]) for item in ranked])


def _leading(ranking: dict[str, Any], main_outcome: str) -> list[dict[str, Any]]:
    """The top of a ranking, without the reporting variables and without the main outcome as a 'factor' of another."""
    return [
        item
        for item in ranking["variables"]
        if item["mutual_information"] > NEGLIGIBLE_BITS
        and item["group"] != "reporting"
        and item["variable"] != main_outcome
    ][: len(PLACES)]


def _trend(trends: dict[str, Any]) -> Iterator[str]:
    settled = [point for point in trends["series"][0]["years"] if point["year"] not in trends["filling_in"]]
    if len(settled) < 2 * TREND_YEARS:
        return
    spans = settled[-TREND_YEARS:], settled[-2 * TREND_YEARS : -TREND_YEARS]
    late, early = (
        f"{sum(point['accidents'] for point in span) / TREND_YEARS:,.0f} a year in {span[0]['year']}–{span[-1]['year']}"
        for span in spans
    )
    filling = listed([str(year) for year in trends["filling_in"]])
    yield f"Reported accidents averaged {late}, against {early}. Reports for {filling} are still coming in."


def _skill(validation: dict[str, Any], unit: str) -> str:
    headline = validation["headline"]
    if not validation["validated"] or not headline:
        return f"This model is not validated: {(validation['note'] or 'no test could be made').rstrip('.')}."
    rivals = {score["model"]: score for score in validation["comparisons"][0]["scores"]}
    sentence = (
        f"On {headline['rows']:,} {unit}s that it had not seen, it named the right {words(headline['outcome'])} for "
        f"{percent(headline['accuracy'], 0)}"
    )
    if guess := rivals.pop("class_shares", None):
        sentence += f", against {percent(guess['accuracy'], 0)} for always naming the commonest"
    best = next((score for score in rivals.values() if score["versus_tsets"]), None)
    if best is None:
        return f"{sentence}."
    low, high = best["versus_tsets"]["interval"]
    verdict = "better than" if low > 0 else "worse than" if high < 0 else "as good, within chance, as"
    method = best["label"][0].lower() + best["label"][1:]
    return f"{sentence}. Its probabilities were {verdict} those of the best other method ({method})."
