from datetime import date
from functools import partial

import pandas as pd
import pytest

from orchestration.definitions.execute import materialize
from orchestration.home import Home
from orchestration.operations.intake import add
from orchestration.readers.gisis.layouts import HEADERS
from orchestration.steps.accidents import mining, text
from orchestration.warehouse.database import Warehouse
from tests.building import query

TWICE = (
    "The collision of the two coasters in the outer part of the northern approach channel was caused by ice accretion."
)
ACCIDENTS = pd.DataFrame(
    [
        ("C0000001", "NORDIC TERN (IMO 9074729)", "2019-03-03", "The ship grounded because the mate fell asleep."),
        ("C0000002", "SEA-GULL II", "2019-05-06", "Le navire a heurté le quai à cause de la fatigue du capitaine."),
        ("C0000003", "OSPREY", "2019-07-08", "The ship sank in winds of 20 m/s."),
        ("C0000004", "PETREL", "2019-09-10", None),
        ("C0000005", "FULMAR", "2019-09-10", None),
        ("C0000006", "GANNET", "2019-11-12", f"The steering failed. {TWICE}"),
        ("C0000007", "PUFFIN", "2019-12-13", TWICE),
        ("C0000008", "AUK", "2019-12-20", "The cook hurt a wrist in the galley, and the cook was seen by a doctor."),
    ],
    columns=["Reference", "ShipsInvolved", "IncidentDateTime", "SummaryOfEvents"],
).assign(NumberOfShipsInvolved=1, TypeOfCasualty="Serious")
# Synthetic narratives with a recorded type, to learn from.
TYPED = pd.DataFrame(
    [
        (
            f"C1{n:06}",
            f"SHIP {n}",
            f"{2000 + n // 12}-{n % 12 + 1:02}-01",
            *(
                ("Fire or explosion", f"Smoke filled hold {n}.")
                if n % 2
                else ("Occupational accident", f"The cook hurt a wrist in galley {n}.")
            ),
        )
        for n in range(120)
    ],
    columns=["Reference", "ShipsInvolved", "IncidentDateTime", "InitialEvent", "SummaryOfEvents"],
).assign(NumberOfShipsInvolved=1, TypeOfCasualty="Serious")
FINDING = "\nThe collision was caused by a poor lookout.\n" * 2
LOG = "".join(f"The watch was handed over at the {mark} buoy in the usual way. " for mark in "abcdefghijkl")
REPORTS = {
    "C0000006.txt": "Summary\nThe Gannet collided. The radar was faulty and the mate was tired.\nFindings\n"
    "1. The pilot was drunk.\n2. There was no steering failure.",
    "C0000007.txt": "Summary\nThe Puffin collided. The mate was tired.\nAnalysis\nThe inquiry goes on.",
    "by_imo.txt": f"Report on IMO No. 9074729, 04-Mar-19.{FINDING}",
    "by_name.txt": f"The loss of the Seagull II on 05/06/2019.{FINDING}",
    "C0000004.txt": "Le navire a heurté le quai.",
    "wrong_year.txt": f"The loss of the Osprey on 8 July 2018.{FINDING}{LOG}",
    "wrong_year_copy.txt": f"The loss of the Osprey.{FINDING}{LOG.replace('handed', 'hand ed')}",
    "namesake.txt": "The Nordic Tern, IMO 9176187, sank on 3 March 2019.",
    "in_passing.txt": "The Skua sank on 1 May 2020. In a similar accident (C0000003) the Osprey sank on 8 July 2019.",
    "longer_name.txt": "The Golden Osprey sank on 8 July 2019.",
    "two_ships.txt": "The Petrel and the Fulmar were seen on 2019-09-10.",
}


@pytest.fixture(scope="module")
def mined(tmp_path_factory):
    folder = tmp_path_factory.mktemp("text")
    pd.concat([ACCIDENTS, TYPED]).reindex(columns=HEADERS["gisis_legacy"]).to_csv(folder / "accidents.csv", index=False)
    for name, content in REPORTS.items():
        (folder / name).write_text(content, encoding="utf-8")
    home = Home(folder / "home")
    home.root.mkdir()
    home.user_file("variables.toml").write_text('[icing]\ngroup = "environment"\nfrom_text = true')
    home.user_file("lexicon.toml").write_text('[concepts.icing]\nphrases = ["ice accretion"]')
    add(home, "accidents", [folder / "accidents.csv"], date(2020, 1, 1))
    add(home, "reports", [folder / name for name in REPORTS], date(2020, 1, 1))
    home = home.refreshed()
    marts = ("fct_causal_relations", "fct_text_mentions", "fct_text_evidence", "fct_report_conclusions")
    materialize(home, "fct_accidents", *marts)
    return home


def rows(home, sql):
    frame = query(home, sql).astype(object)
    return [tuple(row) for row in frame.where(frame.notna(), None).to_numpy()]


@pytest.mark.slow
def test_reports_are_linked_only_where_one_accident_fits(mined):
    linked = "fct_reports left join int_accidents using (accident_id)"
    assert rows(mined, f"select file_name, link_method, reference from {linked} order by 1") == [
        ("C0000004.txt", "reference", "C0000004"),
        ("C0000006.txt", "reference", "C0000006"),
        ("C0000007.txt", "reference", "C0000007"),
        ("by_imo.txt", "imo_and_date", "C0000001"),
        ("by_name.txt", "name_and_date", "C0000002"),
        ("in_passing.txt", "unlinked", None),
        ("longer_name.txt", "unlinked", None),
        ("namesake.txt", "unlinked", None),
        ("two_ships.txt", "ambiguous", None),
        ("wrong_year.txt", "unlinked", None),
        ("wrong_year_copy.txt", "unlinked", None),
    ]


@pytest.mark.slow
def test_an_accident_gets_what_any_of_its_texts_cites_and_null_for_silence(mined):
    columns = "reference, fatigue, poor_lookout, sar_support, wind_speed, accident_type"
    assert rows(mined, f"select {columns} from fct_accidents where reference < 'C0000006' order by 1") == [
        ("C0000001", "cited", "cited", None, None, "grounding"),
        ("C0000002", "not_cited", "cited", None, None, "collision"),
        ("C0000003", None, None, None, 20.0, "sinking"),
        ("C0000004", None, None, None, None, None),
        ("C0000005", None, None, None, None, None),
    ]


@pytest.mark.slow
def test_a_statement_counts_once_however_many_documents_repeat_it(mined):
    found = (
        "select reference, year(occurred_on), cause_node from fct_causal_relations where effect_node = 'accident_type'"
    )
    assert rows(mined, f"{found} order by all") == [
        ("C0000001", 2019, "fatigue"),
        ("C0000006", 2019, "icing"),
        ("by_imo.txt", 2019, "poor_lookout"),
        ("by_name.txt", 2019, "poor_lookout"),
    ]
    assert rows(mined, "select count(*) from fct_text_mentions where node = 'poor_lookout'") == [(3,)]


@pytest.mark.slow
def test_a_report_gives_the_factors_of_its_conclusions_and_its_denial_outranks_a_narrative(mined):
    columns = "alcohol_or_drugs, equipment_failure, fatigue, icing"
    assert rows(
        mined, f"select {columns} from fct_accidents where reference in ('C0000006', 'C0000007') order by reference"
    ) == [
        ("cited", "not_cited", "not_cited", "cited"),
        ("not_cited", "not_cited", "not_cited", "cited"),
    ]
    assert rows(mined, "select position, kind, statement, factors::varchar from fct_report_conclusions order by 1") == [
        (1, "contributed", "The pilot was drunk.", "[alcohol_or_drugs]"),
        (2, "did_not_contribute", "There was no steering failure.", "[]"),
    ]
    marked = (
        "select role, sentence[words_start + 1 : words_end] from fct_text_evidence where reference = 'C0000006.txt'"
    )
    assert rows(mined, f"{marked} order by position") == [
        ("cited", "pilot was drunk"),
        ("denied", "steering failure"),
        ("mentioned", "radar was faulty"),
        ("mentioned", "tired"),
    ]


@pytest.mark.slow
def test_where_the_rules_are_silent_the_type_is_learnt_and_marked(mined):
    learnt = "fct_accidents where type_is_learnt"
    assert rows(mined, f"select reference, accident_type, from_narrative::varchar from {learnt}") == [
        ("C0000008", "occupational", "[accident_type]")
    ]


@pytest.mark.slow
def test_the_step_reports_what_it_could_not_read_or_link(mined):
    facts = text.mine_texts(Warehouse(mined), partial(mining.cached_findings, mined))
    assert (facts["newly read"], facts["not English or too long"]) == (0, 1)
    assert facts["reports not read"] == "1: C0000004.txt (not English)"
    assert facts["reports without conclusions"] == "1: C0000007.txt"
    assert facts["reports not linked"].startswith("6: in_passing.txt, longer_name.txt, namesake.txt, two_ships.txt")


def test_only_new_text_is_read_until_the_lexicon_changes(home):
    texts = ["The mate was knackered."]
    assert mining.cached_findings(home, texts)[1] == 1
    texts.append("The engine failed.")
    found, newly_read = mining.cached_findings(home, texts)
    assert (newly_read, found) == (1, mining.mine(mining.home_lexicon(home), texts))
    home.user_file("lexicon.toml").write_text('[concepts.fatigue]\nphrases = ["knackered"]')
    found, newly_read = mining.cached_findings(home, texts)
    assert (newly_read, found[0]["factors"]) == (2, ["fatigue"])
    assert len(list(home.cache("text").glob("*.json"))) == 1


@pytest.mark.slow
@pytest.mark.real_data
def test_a_report_added_as_pdf_and_as_text_is_one_document(home, real_data):
    add(home, "reports", [real_data / "reports/pdf", real_data / "reports/taic"], date(2020, 1, 1))
    home = home.refreshed()
    materialize(home, "int_texts")
    copies = rows(home, "select file_name, copy_of from fct_reports where copy_of is not null")
    assert sorted(sorted(pair) for pair in copies) == [
        ["2012_202.txt", "taic_2012_202.pdf"],
        ["2019_202.txt", "taic_2019_202.pdf"],
    ]
    assert rows(home, "select count(distinct document_id) from int_texts") == [(31,)]
