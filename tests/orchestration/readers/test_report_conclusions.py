"""Synthetic conclusions, in the layouts that the boards have used over the years.

The letter that opens a line is the verdict expected of its statement; `.` marks a line that is no statement.
"""

import re
import textwrap
from itertools import product
from string import ascii_uppercase

import pytest

from nlp.lexicon.concepts import load_lexicon
from nlp.pipeline.miner import Miner
from orchestration.readers.reports import parse_report
from orchestration.tools.extract import report_findings

STORY = (
    "Summary\nOn 3 March 2019 the coaster Tern left port. She grounded on a bar. Nobody was hurt.\n"
    "Narrative\nThe radar was defective. The Coast Guard rescued the crew.\n"
    + "".join(
        f"The watch noted the time as she passed mark {row}{mark} and the entry was later copied out.\n"
        for row, mark in product("ABCD", ascii_uppercase)
    )
)
SLEEP = "The mate fell asleep on watch, and the ship ran on past the point where she was to turn."
DRILLS = "No abandon ship drills had been held since the spring."
ADDRESSED = "THAT HAVE BEEN ADDRESSED OR RESULTED IN RECOMMENDATIONS"
LAYOUTS = {
    "maib": f"""
        . SECTION 3 - CONCLUSIONS
        . 3.1 SAFETY ISSUES DIRECTLY CONTRIBUTING TO THE ACCIDENT {ADDRESSED}
        c 1. {SLEEP} [2.3, 2.4]
        . 3.2 SAFETY ISSUES NOT DIRECTLY CONTRIBUTING TO THE ACCIDENT {ADDRESSED}
        d 1. {DRILLS} [2.6]
        . SECTION 4 - ACTION TAKEN
        . The owner has replaced the faulty gyro.
        . Annex A
        . 4 Conclusions
        . The shaft was corroded.""",
    "maib 2008": f"""
        . SECTION 3 - CONCLUSIONS
        . 3.1 SAFETY ISSUES DIRECTLY CONTRIBUTING TO THE ACCIDENT WHICH HAVE RESULTED IN RECOMMENDATIONS
        c 1. {SLEEP}
        . 3.2 OTHER SAFETY ISSUES IDENTIFIED DURING THE INVESTIGATION ALSO LEADING TO RECOMMENDATIONS
        r 1. {DRILLS}
        . SECTION 4 - RECOMMENDATIONS
        . The owner is to review its manning.""",
    "maib 2004": f"""
        . SECTION 3 - CONCLUSIONS
        . 3.1 SAFETY ISSUES
        . The following safety issues arose from the inquiry. They are in no order of priority.
        . The grounding
        c 1. {SLEEP}
        . SECTION 4 - RECOMMENDATIONS""",
    "maib 2000": f"""
        . SECTION 3 - CONCLUSIONS
        . 3.1 FINDINGS
        o 1. {DRILLS}
        . 3.2 CAUSES
        . 3.2.1 Immediate cause
        c {SLEEP}
        . SECTION 4 - RECOMMENDATIONS""",
    "ntsb": f"""
        . 3. Conclusions
        . 3.1 Findings
        d 1. None of the following were factors in the accident: (1) the weather, (2) mechanical failure.
        o 2. {DRILLS}
        . 3.2 Probable Cause
        c The Board determines that the probable cause of the grounding was the mate's fatigue.
        . 4. Recommendations""",
    "ntsb brief": """
        . Probable Cause
        c The Board determines that the probable cause of the grounding was the mate's fatigue.
        . Keeping Watch Alone
        . A poor lookout was to blame for many such cases.
        . Vessel Particulars""",
    "ntsb without a heading": """
        c The Board determines that the probable cause of the grounding was the mate's fatigue.""",
    "tsb": f"""
        . 2.4 Rest
        . Finding as to causes and contributing factors
        . The mate was tired.
        . 2.5 Drills
        . The log showed none.
        . Finding as to risk
        . If drills are not held, there is a risk of delay.
        . 3.0 FINDINGS
        . 3.1 Findings as to causes and contributing factors
        . These are the things that were found to have caused the occurrence.
        c 1. {SLEEP}
        . 3.2 Findings as to risk
        r 1. If drills are not held, there is a risk that a crew will be slow to muster.
        . 3.3 Other findings
        o 1. {DRILLS}
        . 4.0 SAFETY ACTION""",
    "tsb 1995": f"""
        . Findings
        o 1. {DRILLS}
        . Causes and Contributing Factors
        c {SLEEP}
        . This report concludes the investigation.""",
    "atsb 2009": f"""
        . 3 FINDINGS
        . 3.1 Context
        . On 3 March 2019 the Tern grounded with a defective radar.
        . From the evidence available, these findings are made without apportioning blame.
        . 3.2 Contributing safety factors
        c • {SLEEP} [Significant safety issue]
        . 3.3 Other safety factors
        r • {DRILLS}
        . 3.4 Other key findings
        o • The tugs came quickly.
        . 4 SAFETY ACTION""",
    "atsb": f"""
        . Findings
        . ATSB investigation report findings focus on safety factors, which are of two kinds.
        . Contributing factors
        c • {SLEEP} (Safety issue)
        . Other factors that increased risk
        r • {DRILLS}
        . Safety issues and actions
        . The owner said that the poor lookout was dealt with.""",
    "atsb 1998": f"""
        . Conclusions
        . These conclusions apportion no blame.
        . The following factors are considered to have contributed to the grounding:
        c 1. {SLEEP}
        . Although not contributing factors, it is also considered that:
        d 2. {DRILLS}
        . Submissions""",
    "taic": f"""
        . 4 Findings
        . Ngā kitenga
        c 4.1. {SLEEP}
        d 4.2. No mechanical failure contributed to the grounding.
        o 4.3. The crew's response was prompt.
        r 4.4. Bars are dangerous places for a ship with no lookout.
        . 5 Safety issues and remedial action
        . 5.1. {DRILLS}""",
    "taic 2001": f"""
        . 3. Findings
        . Findings are listed in order of development.
        c 3.1 {SLEEP}
        . 4. Safety Recommendations""",
    "maib with footnotes": f"""
        . SECTION 3 - CONCLUSIONS
        . 3.1 OTHER SAFETY ISSUES DIRECTLY CONTRIBUTING TO THE ACCIDENT12
        c 1. {SLEEP} [2.3]
        . 3.2 OTHER SAFETY ISSUES NOT DIRECTLY CONTRIBUTING TO THE ACCIDENT 13
        d 1. {DRILLS} (2.6, 2.7)
        . SECTION 4 - ACTIONS TAKEN""",
    "maib in small capitals": f"""
        . seCtIon 3 - ConClusIons
        . 3.1 safety Issues dIreCtly ContrIbutIng to the aCCIdent whICh have resulted In reCommendatIons
        c 1. {SLEEP}
        . 3.2 safety Issues IdentIfIed durIng the InvestIgatIon whICh have not resulted In reCommendatIons
        o 1. {DRILLS}
        . seCtIon 4 - aCtIon taken
        . The owner has replaced the faulty gyro.""",
    "maib on two ships": f"""
        . SECTION 3 - CONCLUSIONS
        . 3.1 SAFETY ISSUES DIRECTLY CONTRIBUTING TO THE ACCIDENT {ADDRESSED}
        . 3.1.1 The grounding
        c 1. {SLEEP}
        . 3.1.2 The voyage
        c 2. The ship sailed with one officer.
        . 3.2 SAFETY ISSUES IDENTIFIED DURING THE INVESTIGATION WHICH HAVE BEEN ADDRESSED
        o 1. {DRILLS}
        . SECTION 4 - RECOMMENDATIONS""",
    "maib 2002": f"""
        . SECTION 3 - CONCLUSIONS
        . 3.1 CAUSE AND CONTRIBUTING FACTORS
        . 3.1.1 The cause
        c {SLEEP}
        . 3.1.2 Factors contributing to the grounding
        c 1. The bridge was warm. [2.2]
        . 3.2 OTHER FINDINGS
        o 1. {DRILLS}
        . SECTION 4 - RECOMMENDATIONS""",
    "maib 1992": f"""
        . PART III CONCLUSION
        . 12. FINDINGS
        . The Inspector finds as follows:
        c 12.1 {SLEEP}
        o 12.2 The ship was properly manned.
        . 13. RECOMMENDATIONS
        . 13.1 A faulty gyro is to be replaced.""",
    "maib short": f"""
        . CONCLUSIONS
        c ● {SLEEP}
        o ● The tugs came quickly.
        . ACTION TAKEN
        . MAIB actions
        . The MAIB has issued a flyer on the faulty gyro.
        . SHIP PARTICULARS""",
    "ntsb with its cause first": """
        . Probable Cause
        c The Board determines that the probable cause of the grounding was the mate's fatigue.
        . The ship had a faulty radar, and her crew of six had joined at the last port.
        . Accident Events
        . The steering failed in the morning.""",
    "ntsb with lessons": """
        . 3 Conclusions
        . 3.1 Probable Cause
        c The Board determines the probable cause of the grounding of the Tern was the mate's fatigue.
        c Contributing to the grounding was the owner's schedule.
        . 3.2 Lessons Learned: Keeping Watch Alone
        . A poor lookout was to blame for many such cases.""",
    "ntsb 1985": f"""
        . CONCLUSIONS
        . Findings
        o 1. {DRILLS}
        d 2. Neither alcohol nor the weather was a factor in this accident.
        . Probable Cause
        c The Board determines that the probable cause of the grounding was the mate's fatigue.
        . RECOMMENDATIONS
        . As a result of its investigation, the Board made these.""",
    "tsb as a web page": f"""
        . Findings
        . Findings as to causes and contributing factors
        c {SLEEP}
        . Findings related to risks
        r Without drills, a crew may be slow to muster.
        . Other findings
        . These items could enhance safety, resolve an issue of controversy, or provide a data point.
        o {DRILLS}
        . Safety action
        . Safety action taken
        . The faulty gyro was replaced.""",
    "tsb 1994": f"""
        . 3.0 Conclusions
        . 3.1 Findings
        o 1. {DRILLS}
        . 3.2 Causes
        c {SLEEP}
        . 4.0 Safety Action""",
    "tsb with a concern": f"""
        . Finding as to Cause and Contributing Factors
        c 1. {SLEEP}
        . Finding as to Risk
        r 1. {DRILLS}
        . Safety Concern
        . The Board is concerned that the gyro was faulty.""",
    "atsb 1993": f"""
        . CONCLUSIONS
        . These conclusions identify the factors in the accident and apportion no blame.
        . It is considered that:
        c 1. {SLEEP}
        . It is further considered that, although they did not contribute to the grounding:
        d 2. {DRILLS}
        . SUBMISSIONS
        . The master wrote that the gyro was faulty.""",
    "atsb 2004": f"""
        . 5 CONCLUSIONS
        . Based on the evidence, the following factors are considered to have contributed to the grounding.
        c • {SLEEP}
        . The following did not contribute, but are of concern.
        d • {DRILLS}
        . 6 RECOMMENDATIONS""",
    "atsb bulletin": f"""
        . Findings
        . These findings should not be read as apportioning blame.
        c • {SLEEP}
        . Safety message
        . A poor lookout was to blame for many such cases.
        . General details""",
    "taic in two languages": f"""
        . 4 Ngā kitenga / Findings
        c 4.1 {SLEEP}
        . 5 Safety issues and remedial action Ngā take haumaru me ngā mahi whakatika
        . General
        . 5.1 {DRILLS}""",
    "taic 2008": f"""
        . 3 Findings
        . Findings are listed in order of development.
        c 3.1 {SLEEP}
        d 3.2 The gyro was faulty, but this did not contribute to the grounding.
        d 3.3 {DRILLS} However, this had no bearing on the outcome.
        . 4 Safety Actions""",
    "maib as a web page": f"""
        . Safety Issues
        . The key safety issues identified were:
        c • {SLEEP}
        . Statement from the Chief Inspector
        . The gyro was faulty.""",
    "tsb with an ampersand": f"""
        . Findings as to Causes & Contributing Factors
        c o {SLEEP}
        . Findings as to Risks
        r o {DRILLS}
        . Safety Action""",
    "atsb 2003": f"""
        . Significant factors
        c 1. {SLEEP}
        . Other findings
        . Additionally, but not directly related to the grounding:
        o 2. {DRILLS}
        . Recommendations""",
    "taic 1996": f"""
        . 3. Findings
        o 3.1 The master held the proper certificate, and the ship was in survey.
        c 3.2 {SLEEP}
        c 3.3 The grounding was due to the missed turn.
        . 4. Safety Actions
        . 4.1 The faulty gyro was replaced.""",
}


def wrapped(lines, width=72):
    return [part for line in lines for part in textwrap.wrap(line, width)]


def paged(lines, header):
    """Extraction glues the header to a page's first line. The conclusions open a page."""
    story = STORY.splitlines()
    pages = [story[at : at + 12] for at in range(0, len(story), 12)] + [wrapped(lines)]
    return "\f".join(header.format(number) + "\n".join(page) for number, page in enumerate(pages, 11))


def with_contents(lines):
    titles = [line for line in ["Summary", "Narrative", *lines] if len(line) < 60 and line[-1] not in ".:"]
    return "Contents\n" + "".join(f"{title}\n{page}\n" for page, title in enumerate(titles, 1))


EXTRACTIONS = {
    "narrow": lambda lines: STORY + "\n".join(wrapped(lines)),
    "wide": lambda lines: STORY + "\n".join(wrapped(lines, 95)),
    "unwrapped": lambda lines: STORY + "\n\n".join(lines),
    "numbers apart": lambda lines: STORY + re.sub(r"(?m)^([\d.]+|[•●]) ", "\\1\n", "\n".join(wrapped(lines))),
    "glued page number": lambda lines: paged(lines, "{}"),
    "glued page number in dashes": lambda lines: paged(lines, "- {} - "),
    "glued header": lambda lines: paged(lines, "Marine Safety Board "),
    "contents": lambda lines: with_contents(lines) + STORY + "\n".join(wrapped(lines)),
    "markdown": lambda lines: STORY + "\n\n".join(x if re.search(r"[.:\])]$", x) else f"## **{x}**" for x in lines),
}


@pytest.fixture(scope="module")
def extract():
    miner = Miner(load_lexicon())
    return lambda text: report_findings(parse_report(text), miner.read, miner.lexicon.factors)


@pytest.mark.parametrize("extraction", EXTRACTIONS)
@pytest.mark.parametrize("layout", LAYOUTS)
def test_the_conclusions_are_found_and_kept_apart(extract, layout, extraction):
    lines = [line.strip() for line in LAYOUTS[layout].strip().splitlines()]
    found = extract(EXTRACTIONS[extraction]([line[2:] for line in lines]))
    expected = [line for line in lines if line[0] != "."]
    assert [each["kind"][0] for each in found["verdicts"]] == [line[0] for line in expected]
    assert all(statement in line for statement, line in zip(found["conclusions"], expected, strict=True))
    assert not any(statement.endswith(("]", "issue)")) for statement in found["conclusions"])
    assert found["factors"] == ["fatigue", "sar_support"]
    assert found["summary"] == "On 3 March 2019 the coaster Tern left port. She grounded on a bar."


def test_a_denial_outranks_a_mention_but_not_a_stated_cause(extract):
    def factors(*findings):
        found = extract(STORY + "Findings\n" + "\n".join(f"- {each}" for each in findings))
        return [["equipment_failure" in found[key]] for key in ("factors", "mentioned", "ruled_out")]

    denial = "There was no steering failure on the coaster."
    assert factors(SLEEP) == [[False], [True], [False]]
    assert factors(denial, "The wiper was broken.") == [[False], [False], [True]]
    assert factors(denial, "The tug's engine failure caused the grounding.") == [[True], [False], [False]]


def test_a_report_without_conclusions_says_so_and_gives_no_factors(cli, tmp_path):
    (tmp_path / "a.txt").write_text(STORY)
    outcome = cli("extract", tmp_path / "a.txt", "--json")
    [found] = outcome.json
    assert "no findings, probable cause or conclusions" in outcome.err
    assert (found["factors"], found["conclusions"], found["has_conclusions"]) == ([], [], False)
    assert found["mentioned"] == ["equipment_failure", "sar_support"]
    assert {factor: state for factor, state in found["states"].items() if state} == {"sar_support": "cited"}


def test_extract_opens_with_what_happened_the_conclusions_and_the_factors(cli, tmp_path):
    (tmp_path / "a.txt").write_text(f"{STORY}Findings\n1. The mate fell asleep.\n2. Fog was not a factor.")
    shown = [line.strip() for line in cli("extract", tmp_path / "a.txt").out.splitlines() if line.strip()]
    assert shown[1:9] == [
        "On 3 March 2019 the coaster Tern left port. She grounded on a bar.",
        "What contributed",
        "- The mate fell asleep. [fatigue]",
        "What did not contribute",
        "- Fog was not a factor.",
        "factors: fatigue, sar_support",
        "ruled out: restricted_visibility",
        "only mentioned: equipment_failure",
    ]
    assert "The radar was defective." in cli("extract", tmp_path / "a.txt", "--all").out


def test_a_long_summary_is_shown_whole(cli, tmp_path):
    (tmp_path / "a.txt").write_text(STORY.replace("left port", "left port" + " and steamed on" * 30 + " to Zeebrugge"))
    assert "Zeebrugge" in cli("extract", tmp_path / "a.txt").out


@pytest.mark.real_data
@pytest.mark.parametrize(
    ("inquiry", "causes", "words"),
    [("2019_202", ["alcohol_or_drugs", "unsafe_speed"], "alcohol"), ("2012_202", [], "uncharted rock")],
)
def test_a_real_board_is_not_contradicted(cli, real_data, inquiry, causes, words):
    [found] = cli("extract", real_data / f"reports/pdf/taic_{inquiry}.pdf", "--json").json
    assert (found["factors"], found["ruled_out"]) == ([*causes, "sar_support"], ["equipment_failure"])
    assert any(words in each["statement"] for each in found["verdicts"] if each["kind"] == "contributed")
