"""The ship-risk study's figures in words and tables, for its report and for `highsea rank`."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from modeling.analysis.question import model_of
from modeling.analysis.wording import Words, listed, percent, sentence_case, words
from orchestration.report.ship_accidents import rates_section, where_when_why

if TYPE_CHECKING:
    import pandas as pd

    from modeling.bundles import Bundle

SHIPS_SHOWN = 20
RANKING, COMPARISON = "The ships most at risk", "Beside other methods"
LIMITS = [
    "It forecasts reported accidents. Flags report unevenly, and the latest years are still filling in.",
    "Places and hours are counts of accidents. They show where these ships sail, as much as where it is dangerous.",
]
WITH_INSPECTIONS = "Deficiencies are signs of a hidden risk. The model does not say what mending one would change."
WITHOUT_INSPECTIONS = "It has no inspections to learn from, and goes by the ships' particulars alone."
IS_PAST = "The ranked year is among those learnt from, since the fleet's data ends before the accidents do."


def describe(bundle: "Bundle") -> dict[str, Any]:
    metrics, ranking = bundle.documents["metrics"], bundle.tables["ranking"]
    say, learnt = Words(model_of(bundle).variables), metrics["learnt_from"]
    findings = [
        f"{percent(learnt['accidents'] / learnt['ship_years'], 2)} of the ships had a reported accident in a year: "
        f"{learnt['accidents']:,} in {learnt['ship_years']:,} ship-years.",
        *where_when_why(metrics["circumstances"], learnt, say),
        *on_the_ranking(metrics, ranking),
    ]
    limits = [*LIMITS, WITH_INSPECTIONS if metrics["hidden_states"] else WITHOUT_INSPECTIONS]
    ships = [ranking_section(ranking.head(SHIPS_SHOWN), say)] if metrics["better_than_chance"] else []
    sections = [*ships, rates_section(metrics["circumstances"], say), *_sections(metrics)]
    return {"findings": findings, "limits": limits, "sections": sections}


def on_the_ranking(metrics: dict[str, Any], ranking: "pd.DataFrame") -> Iterator[str]:
    tested, own = metrics["tested_on"], metrics["scores"]["network"]
    period = f"the year from {metrics['forecast_from']}"
    if metrics["better_than_chance"]:
        yield f"The model ranks {ranking['rank'].count():,} ships for {period}."
    else:
        yield f"The model cannot tell which of the {len(ranking):,} ships are more at risk in {period}, and names none."
    if unknown := ranking["probability"].isna().sum():
        yield f"It gives no figure for {unknown:,} of the ships, since it learnt from none of their kind."
    yield (
        f"Tested on {tested['scheme']}, the tenth that it ranked first had {_top_tenth(own)} of the accidents, where "
        f"chance gives 10%. It expected {own['expected_accidents']:,.0f} accidents, and there were "
        f"{tested['accidents']:,}."
    )
    if metrics["forecast_is_past"]:
        yield IS_PAST


def changes(previous: "Bundle", bundle: "Bundle") -> list[str]:
    """What a manager would ask of a new version: can it rank, and who is new at the top?"""
    could, can = (each.documents["metrics"]["better_than_chance"] for each in (previous, bundle))
    if could != can:
        return [f"It {'now' if can else 'no longer'} ranks ships better than chance."]
    before, now = (each.tables["ranking"].dropna(subset="rank").head(SHIPS_SHOWN) for each in (previous, bundle))
    new = now[~now["imo"].isin(before["imo"])].fillna({"name": ""}).to_dict("records")
    names = [f"{ship.get('name', '')} (IMO {ship['imo']})".strip() for ship in new]
    return [f"New among the {len(now)} ships most at risk: {listed(names, most=5)}."] if names else []


def ranking_section(ranking: "pd.DataFrame", say: Words) -> dict[str, Any]:
    ships = ranking.astype(object).where(ranking.notna(), None).to_dict("records")
    return {
        "title": RANKING,
        "text": "×2.0 means that the chance is twice what it would be if that were not known of the ship.",
        "rows": [
            {
                "Rank": ship["rank"],
                "IMO": str(ship["imo"]),
                "Name": ship.get("name") or "",
                "Chance": "unknown" if ship["probability"] is None else percent(ship["probability"], 2),
                "95% interval": f"{percent(ship['low'], 2)} to {percent(ship['high'], 2)}" if ship.get("high") else "",
                "Inspections": ship.get("inspections"),
                "Reasons": words(
                    re.sub(r"(\w+)=(\w+)", lambda found: say.findings({found[1]: found[2]}), ship["reasons"])
                ),
            }
            for ship in ships
        ],
    }


def _sections(metrics: dict[str, Any]) -> Iterator[dict[str, Any]]:
    yield {
        "title": COMPARISON,
        "text": f"On {metrics['tested_on']['ship_years']:,} ship-years not learnt from, with 95% intervals.",
        "rows": [
            {
                "Method": sentence_case(name),
                "AUC": "{:.3f} ({:.3f} to {:.3f})".format(score["auc"], *score["auc_interval"]),
                "Accidents in the top tenth": _top_tenth(score),
                "Accidents expected": round(score["expected_accidents"]),
                "Log loss": f"{score['log_loss']:.5f}",
            }
            for name, score in metrics["scores"].items()
        ],
    }
    yield {
        "title": "Calibration",
        "text": "The tested ship-years in up to five groups, from the safest up.",
        "rows": [
            {
                "Ship-years": group["ship_years"],
                "Accidents expected": f"{group['expected']:,.1f}",
                "Observed (95% interval)": "{:,} ({:,.0f} to {:,.0f})".format(group["observed"], *group["interval"]),
            }
            for group in metrics["scores"]["network"]["calibration"]
        ],
    }
    if not metrics["hidden_states"]:
        return
    yield {
        "title": "The hidden states",
        "text": "",
        "rows": [
            {
                "Risk": words(state["state"]),
                "Share of the fleet": percent(state["share"]),
                "Accidents a year": percent(state["accident_rate"], 2),
                "Commonest findings": _commonest(state["findings"]),
            }
            for state in metrics["hidden_states"]
        ],
    }
    yield {
        "title": "How many hidden states",
        "text": "The fewest, from two, that are not clearly worse than the best. One means independent findings.",
        "rows": [
            {
                "States": trial["states"],
                "Held-out log-likelihood": f"{trial['log_likelihood']:.4f}",
                "Against the best": "{:+.4f} ({:+.4f} to {:+.4f})".format(trial["difference"], *trial["interval"]),
                "Chosen": "yes" if trial["chosen"] else "",
            }
            for trial in metrics["hidden_trials"]
        ],
    }


def _top_tenth(score: dict[str, Any]) -> str:
    return "{} ({} to {})".format(*(percent(share, 0) for share in (score["top_tenth"], *score["top_tenth_interval"])))


def _commonest(findings: dict[str, float]) -> str:
    names = sorted(findings, key=lambda name: -findings[name])[:3]
    return listed([f"{words(name.removeprefix('deficiency_'))} ({percent(findings[name], 0)})" for name in names])
