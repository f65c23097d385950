"""The human-error study's figures in words and tables, for its report and for `highsea elicit`."""

from typing import Any

from modeling.analysis.wording import percent, points, sentence_case, words
from modeling.human_error.factors import TOTAL

MOST_DISPUTES = 8
LIMITS = [
    "Every number is a judgement. Nothing here has been checked against emergencies that happened.",
    "The three stages are taken as independent, and each cause as acting by itself (noisy-OR).",
    "The interval shows vague words and disagreement. It cannot show an error that all the experts share.",
]


def describe(metrics: dict[str, Any]) -> dict[str, Any]:
    chances, experts = metrics["headline"], metrics["experts"]
    ranges = {name: f"{percent(low)} to {percent(high)}" for name, (low, high) in metrics["intervals"].items()}
    weakest = max((name for name in chances if name != TOTAL), key=chances.get)
    findings = [
        f"The chance that an emergency is mishandled is {percent(chances[TOTAL])} (95% interval {ranges[TOTAL]}).",
        f"The likeliest failure is {words(weakest)}, at {percent(chances[weakest])}.",
    ]
    if len(experts) > 1:
        totals = [expert[TOTAL] for expert in experts]
        findings.append(
            f"Taken alone, the {len(experts)} sets of answers give {percent(min(totals))} to {percent(max(totals))}."
        )
    sections = [
        {
            "title": "The event tree",
            "text": "An emergency is mishandled if perception fails, or else the decision, or else its execution.",
            "rows": [
                {"Failure": sentence_case(name), "Chance": percent(chance), "95% interval": ranges[name]}
                for name, chance in chances.items()
            ],
        },
        {
            "title": "Each set of answers alone",
            "text": "",
            "rows": [
                {"Name": expert["name"], "Weight": percent(expert["weight"], 0)}
                | {sentence_case(name): percent(expert[name]) for name in chances}
                for expert in experts
            ],
        },
    ]
    if disputes := [question for question in metrics["questions"] if question["swing"] > 0][:MOST_DISPUTES]:
        sections.append(
            {
                "title": "The disagreements that matter most",
                "text": "The swing is how many points the total moves between the lowest and the highest answer.",
                "rows": [
                    {"Code": question["code"], "Question": question["question"]}
                    | {key.title(): percent(question[key], 0) for key in ("lowest", "pooled", "highest")}
                    | {"Swing": points(question["swing"])}
                    for question in disputes
                ],
            }
        )
    return {"findings": findings, "limits": LIMITS, "sections": sections}
