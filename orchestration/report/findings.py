"""The report's sentences: what the model found, and what it cannot tell. Each is computed from the report's parts."""

from collections.abc import Iterator
from typing import Any

from modeling.analysis.answer import FEW_ROWS
from orchestration.report.wording import conditions, listed, percent, state_words, words

Parts = dict[str, Any]
LEADING_FACTORS = 3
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


def limits(parts: Parts) -> Iterator[str]:
    if not parts["model"]:
        return
    model, unit, variables = parts["model"]["question"].model, parts["unit"], parts["model"]["variables"]
    if parts["bundle"].study == "accidents":
        yield (
            "It knows reported accidents only. It gives the type and severity of an accident that has happened and "
            "was reported, not the chance of having one."
        )
    yield "A difference between two groups is an association. It need not be what changing the factor would achieve."
    if reporting := [words(item["name"]) for item in variables if item["group"] == "reporting"]:
        yield f"What {listed(reporting)} tell is largely who reports what. They are no ranking of safety."
    if model.absent:
        yield f"There was too little data on {listed([words(name) for name in model.absent])} to include them."
    known = [item for item in variables if item["rows"]]
    if sparse := [item for item in known if item["observed"] < SPARSE * item["rows"]]:
        shares = [f"{words(item['name'])} ({percent(item['observed'] / item['rows'], 0)})" for item in sparse]
        yield f"These are known for under half of the {unit}s, which may not be typical ones: {listed(shares)}."
    years = sorted({item["last_year"] for item in variables} - {None})
    for year in years[:-1]:
        ended = [words(item["name"]) for item in variables if item["last_year"] == year]
        yield f"Nothing is known after {year} about {listed(ended)}."
    rare = [
        f"{conditions({item['name']: state['state']})} ({state['rows']})"
        for item in known
        for state in item["states"]
        if state["rows"] < FEW_ROWS
    ]
    if rare:
        yield f"Answers that involve these rest on fewer than {FEW_ROWS} {unit}s: {listed(rare, most=12)}."


def _model_findings(parts: Parts) -> Iterator[str]:
    question, unit = parts["model"]["question"], parts["unit"]
    outcome = f"{words(question.target)} is “{state_words(question.state, question.target)}”"
    source = f"Across the {len(question.cases):,} {unit}s that it learnt from" if question.cases else "With no findings"
    chance = percent(float(question.posterior[question.index]), 0)
    yield f"{source}, the model puts the chance that {outcome} at {chance}."
    main, *others = (_leading(ranking, question.target) for ranking in parts["model"]["sensitivity"])
    for rank, item in enumerate(main):
        common = [effect for effect in item["states"] if effect["matches"] is None or effect["matches"] >= FEW_ROWS]
        if len(common) > 1:
            low, *_, high = sorted(common, key=lambda effect: effect["probability"])
            ends = [
                f"{percent(end['probability'], 0)} for “{state_words(end['state'], item['variable'])}”"
                for end in (low, high)
            ]
            lead = "The factor that tells most is" if rank == 0 else "Next comes"
            yield f"{lead} {words(item['variable'])}: the chance runs from {ends[0]} to {ends[1]}."
    for worst in parts["model"]["worst"]["combinations"][:1]:
        count = f", on {worst['matches']:,} {unit}s" if worst["matches"] else ""
        yield (
            f"The worst case that is not rare ({conditions(worst['conditions'])}) raises the chance to "
            f"{percent(worst['probability'], 0)}{count}."
        )
    for target, leading in zip(question.model.targets[1:], others, strict=True):
        if leading:
            yield f"Most telling for {words(target)}: {listed([words(item['variable']) for item in leading])}."


def _leading(ranking: dict[str, Any], main_outcome: str) -> list[dict[str, Any]]:
    """The top of a ranking, without the reporting variables and without the main outcome as a 'factor' of another."""
    return [
        item
        for item in ranking["variables"]
        if item["mutual_information"] > NEGLIGIBLE_BITS
        and item["group"] != "reporting"
        and item["variable"] != main_outcome
    ][:LEADING_FACTORS]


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
    return f"{sentence}. Its probabilities were {verdict} those of the best other method ({best['label'].lower()})."
