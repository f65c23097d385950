"""Synthetic conclusions, in the layouts that the boards have used over the years.

The letter that opens a line is the verdict expected of its statement; `.` marks a line that is no statement.
"""

import textwrap

import pytest

from nlp.lexicon.concepts import load_lexicon
from nlp.pipeline.miner import Miner
from orchestration.readers.reports import parse_report
from orchestration.tools.extract import report_findings

STORY = (
    "Summary\nOn 3 March 2019 the coaster Tern left port. She grounded on a bar. Nobody was hurt.\n"
    "Narrative\nThe radar was defective. The Coast Guard rescued the crew.\n"
    + "".join(
        f"The watch noted the time as she passed mark {mark} and the entry was later copied out.\n"
        for mark in range(90)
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
}


@pytest.fixture(scope="module")
def extract():
    miner = Miner(load_lexicon())
    return lambda text: report_findings(parse_report(text), miner.read, miner.lexicon.factors)


@pytest.mark.parametrize("width", [72, 95, 1000])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_the_conclusions_are_found_and_kept_apart(extract, layout, width):
    lines = [line.strip() for line in LAYOUTS[layout].strip().splitlines()]
    found = extract(STORY + "\n".join(textwrap.fill(line[2:], width) for line in lines))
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


@pytest.mark.real_data
@pytest.mark.parametrize(
    ("inquiry", "causes", "words"),
    [("2019_202", ["alcohol_or_drugs", "unsafe_speed"], "alcohol"), ("2012_202", [], "uncharted rock")],
)
def test_a_real_board_is_not_contradicted(cli, real_data, inquiry, causes, words):
    [found] = cli("extract", real_data / f"reports/pdf/taic_{inquiry}.pdf", "--json").json
    assert (found["factors"], found["ruled_out"]) == ([*causes, "sar_support"], ["equipment_failure"])
    assert any(words in each["statement"] for each in found["verdicts"] if each["kind"] == "contributed")
