"""A report's findings: its factors are those of the board's conclusions, and the rest are only mentioned."""

import re
from collections.abc import Sequence

from nlp.grammar.asides import is_timeless
from nlp.grammar.sentences import Sentence
from nlp.pipeline.findings import RESCUE, Conclusion, Evidence, Findings, Statement, Verdict

_NOT_A_CAUSE = re.compile(
    r"\b(?:not|no|none|neither|unlikely)\b(?! (?:only|be (?:ruled|excluded|discounted)))"
    r"(?:(?!\b(?:and|which|but|was|were)\b)[^.;,]){0,70}"
    r"\b(?:contribut\w+|(?:an?|causal) (?:\w+ )?factors?|(?:were|as) (?:\w+ )?factors|bearing on|(?:part|role) in)"
    r"|\bnot (?:an?|the) (?:result|cause) of|\bruled out\b(?<!be ruled out)"
    r"|\b(?:neither|none of) [^.;]{0,150}\b(?:(?:was|were) (?:an? )?(?:\w+ )?factors?|(?:was|were) involved"
    r"|contributed)\b",
    re.I,
)
_A_CAUSE = re.compile(
    r"\b(?:contribut\w+|caus(?:ed?|al)|because|due to|result(?:ed|ing)?|led to|leading to|factor|consequence)\b", re.I
)
_OF_THE_ACCIDENT = re.compile(r"\b(?:contribut\w+ (?:to|factor)|causal factor|an? (?:\w+ )?factor in)\b", re.I)
_UNSETTLED = re.compile(
    r"\b(?:(?:could|can|was|is|has) ?not (?:\w+ ){0,3}(?:established|determined?|identified|known|possible to)"
    r"|unable to (?:determine|establish)|is (?:unknown|unclear))\b"
    r"(?!.*\b(?:but|However)\b.*\b(?:likely|probabl|certain))"
)
_PRAISE = re.compile(
    r"\b(?:(?:was|were) (?:\w+ly )?(?:effective|appropriate|adequate|reasonable|prompt|timely|successful)|creditabl[ey]"
    r"|met the (?:\w+ )?(?:standards|requirements))\b"
)
_IN_GENERAL = re.compile(r"\b(?:is|are|has|can|cannot|may|might|will|should|must|need|\w+s an?)\b")
_A_RISK = re.compile(r"(?:If|When|Unless)\b.*\b(?:there is (?:an? )?(?:\w+ )?risk|may|can|will)\b")


def concluded(whole: Findings, statements: Sequence[Statement], read: Sequence[Findings]) -> Findings:
    """`whole` has the findings of the report's text, and `read` those of each statement."""
    judged = [(_verdict(statement, found), statement, found) for statement, found in zip(statements, read, strict=True)]
    cited, firmly, denied = set[str](), set[str](), set[str]()
    for verdict, statement, found in judged:
        denied |= {each["factor"] for each in found["evidence"] if each["denied"]} - set(found["factors"])
        if verdict == "contributed":
            cited.update(found["factors"])
            if statement.verdict or _A_CAUSE.search(statement.text):
                firmly.update(found["factors"])
    # One ship's sound engine does not clear the other's, so a denial yields to a statement of cause, and to no other.
    denied -= firmly | {RESCUE}
    cited -= denied | {RESCUE}
    states: dict[str, str | None] = {
        factor: None if not statements else "cited" if factor in cited else "not_cited" for factor in whole["states"]
    }
    states[RESCUE] = whole["states"][RESCUE]
    factors = [factor for factor, state in states.items() if state == "cited" and statements]
    named = {factor for found in (whole, *read) for factor in found["factors"]} - denied - set(factors)
    evidence = [
        each
        for verdict, _, found in judged
        for each in found["evidence"]
        if each["factor"] in (denied if each["denied"] else cited if verdict == "contributed" else ())
    ]
    shown = {(each["factor"], each["sentence"]) for each in evidence}
    evidence += [_mentioned(each) for each in whole["evidence"] if (each["factor"], each["sentence"]) not in shown]
    return whole | {
        "factors": factors,
        "mentioned": [factor for factor in states if factor in named],
        "ruled_out": [factor for factor in states if factor in denied],
        "has_conclusions": bool(statements),
        "conclusions": [statement.text for statement in statements],
        "verdicts": [
            Conclusion(
                statement=statement.text,
                kind=verdict,
                factors=[factor for factor in found["factors"] if factor in cited and verdict == "contributed"],
            )
            for verdict, statement, found in judged
        ],
        "relations": [each for each in whole["relations"] if denied.isdisjoint(each["cause_nodes"])],
        "evidence": evidence,
        "states": states,
    }


def _verdict(statement: Statement, found: Findings) -> Verdict:
    """Where no heading tells, a finding contributed if it names a factor, a cause or the accident itself."""
    factors = set(found["factors"]) - {RESCUE}
    denies = any(each["denied"] for each in found["evidence"]) or _NOT_A_CAUSE.search(statement.text)
    if statement.verdict in (None, "other") and not factors:
        if _UNSETTLED.search(statement.text):
            return "other"
        if denies:
            return "did_not_contribute"
    if statement.verdict == "other" and not denies and _OF_THE_ACCIDENT.search(statement.text):
        return "contributed"
    if statement.verdict:
        return statement.verdict
    words = Sentence(0, re.findall(r"\w+|\S", statement.text.lower()))
    if _A_RISK.match(statement.text) or (is_timeless(words) and _IN_GENERAL.search(statement.text)):
        return "risk"
    concession = re.match(r"(?:Although|While|Though)\b[^,]*", statement.text)
    if concession and _NOT_A_CAUSE.search(concession[0]):
        return "did_not_contribute"
    tells_of_it = found["accident_type"] and not re.search(r"\b(?:after|response|at the time)\b", statement.text)
    explains = found["relations"] or tells_of_it or _A_CAUSE.search(statement.text)
    return "contributed" if factors or (explains and not _PRAISE.search(statement.text)) else "other"


def _mentioned(evidence: Evidence) -> Evidence:
    return evidence | {"mentioned": evidence["factor"] != RESCUE}
