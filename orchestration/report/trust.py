"""How far to trust a model, in a few sentences for the report's first page, and all that it cannot tell."""

from collections.abc import Iterator
from typing import Any

from modeling.analysis.intervals import FEW_ROWS
from modeling.analysis.wording import Words, listed, percent, words
from orchestration.report.findings import Parts

SPARSE = 0.5
# Of an outcome this rare, always saying "no" is nearly always right, so accuracy tells nothing.
RARELY_WRONG = 0.9


def trust(parts: Parts) -> Iterator[str]:
    model, unit = parts["model"], parts["unit"]
    if parts["bundle"].study == "accidents":
        yield "The model's shares are among accidents that happened and were reported, not the chance of having one."
    if validation := parts["validation"]:
        yield _skill(validation, unit, parts["say"])
        if (agreement := validation.get("agreement")) and agreement["findings"]["tested"]:
            tested = agreement["findings"]["tested"] + agreement["pairs"]["tested"]
            yield (
                f"Of {tested:,} common questions, {percent(agreement['share'])} get an answer that the matching "
                f"{unit}s contradict. The explorer says so beside each."
            )
    if model:
        yield "A difference between two groups is an association. Changing the factor need not achieve it."
        if unknown := listed([parts["say"].name(name) for name in model["sensitivity"][0]["unknown"]], most=6):
            yield f"The data is too thin to tell the effect of {unknown}. That is not the same as no effect."


def limits(parts: Parts) -> Iterator[str]:
    if not parts["model"]:
        return
    model, unit, variables, say = (
        parts["model"]["question"].model,
        parts["unit"],
        parts["model"]["variables"],
        parts["say"],
    )
    if cited := sum(variable.role in ("text", "response") for variable in model.variables.values()):
        yield (
            f"The {cited} factors that are “cited” or not were read by a program from text, written once the "
            "outcome was known. They show what investigators wrote down, and cannot be used to predict."
        )
    if reporting := [say.name(name) for name, variable in model.variables.items() if variable.role == "reporting"]:
        yield f"The reporting variables ({', '.join(reporting)}) largely reflect who reports what, not who is safer."
    if model.absent:
        yield f"It says nothing of {listed([words(name) for name in model.absent])}, for lack of data."
    for column, reason in parts["bundle"].documents.get("left_out", {}).items():
        yield f"The column {column} was left out: {reason}."
    known = [item for item in variables if item["observed"]]
    if sparse := [item for item in known if item["observed"] < SPARSE * item["rows"]]:
        shares = [f"{say.name(item['name'])} ({percent(item['observed'] / item['rows'], 0)})" for item in sparse]
        yield f"These are known for under half of the {unit}s, which may not be typical ones: {listed(shares)}."
    years = sorted({item["last_year"] for item in variables} - {None})
    for year in years[:-1]:
        ended = [say.name(item["name"]) for item in variables if item["last_year"] == year]
        yield f"Nothing is known after {year} about {listed(ended)}."
    counts = {say.findings({item["name"]: state["state"]}): state["rows"] for item in known for state in item["states"]}
    if unseen := [label for label, rows in counts.items() if not rows]:
        yield f"No {unit} is known to have these, so they get no figure: {listed(unseen, most=12)}."
    if rare := [f"{label} ({rows})" for label, rows in counts.items() if 0 < rows < FEW_ROWS]:
        yield f"Answers that involve these rest on fewer than {FEW_ROWS} {unit}s: {listed(rare, most=12)}."


def _skill(validation: dict[str, Any], unit: str, say: Words) -> str:
    headline = validation["headline"]
    if not validation["validated"] or not headline:
        return f"This model is not validated: {(validation['note'] or 'no test could be made').rstrip('.')}."
    rivals = {score["model"]: score for score in validation["comparisons"][0]["scores"]}
    guess, outcome = rivals.pop("class_shares", None), say.name(headline["outcome"])
    sentence = f"Tested on {unit}s that it had not seen, it "
    if guess and guess["accuracy"] > RARELY_WRONG and headline["auc"] is not None:
        sentence += (
            f"put two that differ in {outcome} in the right order {percent(headline['auc'], 0)} of the time, "
            "against 50% by chance"
        )
    else:
        sentence += f"named the right {outcome} for {percent(headline['accuracy'], 0)}"
        sentence += f", against {percent(guess['accuracy'], 0)} for always naming the commonest" if guess else ""
    best = next((score for score in rivals.values() if score["versus_tsets"]), None)
    if best is None:
        return f"{sentence}."
    low, high = best["versus_tsets"]["interval"]
    verdict = "better than" if low > 0 else "worse than" if high < 0 else "as good, within chance, as"
    method = best["label"][0].lower() + best["label"][1:]
    return f"{sentence}. Its probabilities were {verdict} those of the best other method ({method})."
