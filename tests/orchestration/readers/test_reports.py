import random
from datetime import date

import pytest

from nlp.pipeline.findings import MAX_CHARACTERS
from orchestration.errors import InputError
from orchestration.readers import reports
from orchestration.readers.reading import ReadOptions
from tests.orchestration.readers import synthetic_reports as synthetic
from tests.orchestration.readers.synthetic_reports import pdf

FILLER = "The ship carried a cargo of timber and had a crew of twelve, who had all joined her in the spring."
PAGES = [
    ["Grounding of the Nordic Tern", "IMO 9074729", "3rd March 2019"],
    ["Contents", "1. Analysis ........ 3", "Fatigue of the crew ........ 3", "2. Recommendations ........ 4"],
    ["1. Analysis", FILLER, "1.1 The grounding was caused by a poor"],
    ["lookout, since the mate was alone.", FILLER, "Similar accidents", "Engine failure sank the Gull."],
    ["2. Recommendations", "2.1 Poor communication on the bridge is to be remedied.", FILLER],
    ["3. Findings", "3.1 No drills had been held.", FILLER],
]
PAGES = [[f"Report 7/2019 on the engine failure | Page {number}", *lines] for number, lines in enumerate(PAGES, 1)]


def body(text):
    return reports.parse_report(text).own


def read(tmp_path, name, content, **options):
    (tmp_path / name).write_bytes(content)
    return reports.read(tmp_path / name, ReadOptions(**options)).tables["reports"].iloc[0]


TEXT = "\f".join("\n".join(page) for page in PAGES)
FORMS = {
    "a.pdf": pdf(PAGES),
    "a.txt": TEXT.encode(),
    "notepad.txt": TEXT.replace("\n", "\r\n").encode("utf-16"),
    "marked.txt": TEXT.replace("\f", "\n\n<< Page 1 >>\n").encode("utf-8-sig"),
    "unpaged.txt": TEXT.replace("\f", "\n").encode(),
}


@pytest.mark.parametrize("name", FORMS)
def test_only_the_findings_count_in_every_form(tmp_path, cli, name):
    report = read(tmp_path, name, FORMS[name])
    assert (report["imo_numbers"], report["dates"], report["unread"]) == ([9074729], [date(2019, 3, 3)], None)
    [found] = cli("extract", tmp_path / name, "--json").json
    assert (found["factors"], found["mentioned"]) == (["poor_emergency_preparedness"], ["poor_lookout"])
    assert [(relation["cause"], relation["effect"]) for relation in found["relations"]] == [
        ("a poor lookout", "The grounding"),
        ("the mate was alone", "a poor lookout"),
    ]


def test_words_and_marks_that_extraction_split_are_mended():
    split = "The ship 's stud -bolts and shaft s failed , and prompt ly the bed of red oil ( 3 m deep) burned ."
    assert body(split) == "The ship's stud-bolts and shafts failed, and promptly the bed of red oil (3 m deep) burned."


LAYOUTS = {
    "paged.txt": lambda board: synthetic.as_text(board, "\f"),
    "pasted.txt": lambda board: synthetic.as_text(board, "\n"),
    "typographic.txt": lambda board: synthetic.as_text(board, "\f").replace(b"-\n", "\u2010\n".encode()),
    "columns.pdf": lambda board: synthetic.in_two_columns(board, row_by_row=False),
    "rows.pdf": lambda board: synthetic.in_two_columns(board, row_by_row=True),
}


@pytest.mark.parametrize("name", LAYOUTS)
@pytest.mark.parametrize("board", synthetic.REPORTS)
def test_findings_come_out_whole_and_nothing_else_counts(tmp_path, board, name):
    report = read(tmp_path, name, LAYOUTS[name](board))
    assert [finding for finding in synthetic.marked(board, "+") if finding not in report["text"]] == []
    words = " ".join(report["text"].split())
    assert [other for other in synthetic.marked(board, "-") + synthetic.HEADER if other[-20:] in words] == []
    assert report["dates"][0].year == 2019


def test_markdown_headings_are_headings():
    text = (
        "# Fire\n\n## Fatigue\n\nThe pipe broke.\n\n## **Recommendations**\n\nReview it.\n\n## Findings\n\nIt was old."
    )
    assert body(text).split("\n\n") == ["# Fire", "The pipe broke.", "## Findings", "It was old."]


@pytest.mark.parametrize(
    "aside",
    [
        "Annex VI of MARPOL sets the limit",
        "Annex VI Prevention of Air Pollution",
        "Annex I: Oil",
        "Action taken: the ship was towed in.",
        "Action taken:\n\nThe ship was towed in.",
    ],
)
def test_what_only_looks_like_the_end_of_a_report_loses_nothing_after_it(aside):
    later = "The pipe then burst.\n\nThe mate had no sleep.\n\nConclusions\n\nThe pipe was worn."
    assert body(f"{FILLER * 40}\n\n{aside}\n\n{later}\n\nAnnex A\n\nThe maker's notes follow.").endswith(later)


def test_a_sound_packed_page_is_read(tmp_path):
    assert read(tmp_path, "a.pdf", synthetic.packed(FILLER))["text"] == FILLER


def test_a_labelled_line_of_a_form_takes_no_other_along():
    assert body("Action taken: towed in\nDescription: The engine failed.") == "Description: The engine failed."


@pytest.mark.parametrize(
    "text",
    [
        "3. Findings\n3.1 Fog\n3.2 Poor lookout\n4. Recommendations\n4.1 Rest",
        "Contents\n1 Narrative 2\n\nCauses\n- Poor lookout\n- Fog",
        "Inquiry of 5 May 2020\n\nIn March 2019 the Tern grounded. Poor lookout was the cause.",
        "She sank on 1 January 2019.\nOn 31 December 2018 a fire broke out. Poor lookout was the cause.",
        "Actions taken by the crew\nPoor lookout delayed them.",
        "The manual stated: ‘Keep a good watch at all times’ but nobody did.\n\nPoor lookout was called ‘usual’.",
        "Sources: crew interviews\n\nOn 23 March 2019 the Tern grounded.\n\nPoor lookout was the cause.",
        "Disclaimer\n\nThis is not for court.\n\nOn 23 March 2019 the Tern grounded. Poor lookout was the cause.",
        "On 23 March 2019 the Tern sank.\n\nIn 2015 the flood alarm was removed. Poor lookout did the rest.",
        "The mate said only that it was dark..... Poor lookout was the cause.",
    ],
    ids=range(10),
)
def test_a_finding_that_looks_like_an_aside_is_kept(text):
    assert "Poor lookout" in body(text)


@pytest.mark.parametrize("rule", ["‘Keep the ship’s watch at all times.’", "‘Check all ships’ lights each night’."])
def test_a_rule_in_single_quotation_marks_is_left_out(rule):
    assert body(f"The manual stated: {rule} It was ‘lost’.") == "The manual stated:. It was ‘lost’."


def test_a_long_paragraph_that_keeps_turning_to_this_accident_is_kept_whole():
    """Searching its first half again for each sentence of the second would take many minutes."""
    text = "It was 3 May 2019. " + "The man was here. " * 25_000 + "In 2001 this accident was foreseen. " * 12_000
    assert body(text) == text.strip()


def test_the_words_on_a_photograph_are_read(tmp_path):
    pages = [PAGES[0][1:], [FILLER] * 20, [f"So. {FILLER}"] * 20, ["The steering gear failed."], ["Next. " + FILLER]]
    report = read(tmp_path, "a.pdf", pdf(pages, scanned=[0, 3]))
    assert (report["imo_numbers"], report["dates"]) == ([9074729], [date(2019, 3, 3)])
    assert "The steering gear failed." in report["text"]


def test_a_page_of_text_with_a_page_of_photograph_is_no_scan(tmp_path):
    assert read(tmp_path, "a.pdf", pdf([[FILLER] * 20, []], scanned=[1]))["unread"] is None


def test_a_stamp_does_not_date_a_scan(tmp_path):
    report = read(tmp_path, "Tern 2019-03-23.pdf", pdf([["Received 5 May 2020"]], scanned=[0]))
    assert report["dates"] == [date(2019, 3, 23)]


def test_scanned_annexes_do_not_make_a_report_unreadable(tmp_path):
    pages = [[f"{FILLER} {word}."] * 20 for word in ("One", "Two", "Three", "Four")] + [[]] * 20
    assert read(tmp_path, "a.pdf", pdf(pages, scanned=range(4, 24)))["unread"] is None


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        ("scan.pdf", pdf([[], []]), reports.SCANNED),
        ("stamped.pdf", pdf([["Copy"], ["Copy"], ["Copy"]]), reports.SCANNED),
        ("one_page.pdf", pdf([["Scanned with a telephone"]], scanned=[0]), reports.SCANNED),
        ("typed_cover.pdf", pdf([["Fog caused the grounding.", FILLER], [], []], scanned=[1, 2]), reports.SCANNED),
        ("advice.txt", b"Recommendations\nThe owner is to review fatigue.", reports.NOTHING_OF_ITS_OWN),
        ("french.txt", b"Le navire a heurte le quai dans le port, et la coque est ouverte.", "not English"),
    ],
    ids=range(6),
)
def test_an_unreadable_report_is_kept_with_its_reason(tmp_path, cli, name, content, reason):
    report = read(tmp_path, name, content)
    assert (report["text"], report["unread"]) == (None, reason)
    outcome = cli("extract", tmp_path / name, "--json")
    assert reason in outcome.err
    assert set(outcome.json[0]["states"].values()) == {None}


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.txt", b" \n", "is empty"),
        ("a.pdf", b"<html>Not found</html>", "is not a PDF"),
        ("a.pdf", pdf(PAGES)[:300], "cut off"),
        ("a.pdf", pdf(PAGES).replace(b"%%EOF", b""), "cut off"),
        ("a.pdf", synthetic.packed(FILLER, spoilt=True), "damaged"),
        ("a.pdf", pdf([[]] * (reports.MAX_PAGES + 1)), "over 1,000 pages"),
        ("a.txt", b"word " * (MAX_CHARACTERS // 4), "over 1,000,000 characters"),
        ("a.pdf", synthetic.locked(), "locked by a password"),
        ("a.png", b"\x89PNG", "Run OCR"),
        ("a.docx", b"PK\x03\x04", "PDF or plain text"),
    ],
    ids=range(10),
)
def test_refusals(tmp_path, name, content, message):
    with pytest.raises(InputError, match=f"{name}.*{message}"):
        read(tmp_path, name, content)


def test_words_split_by_extraction_are_mended_from_the_reports_own_words():
    assert body("The steering failed. The steerin g fail-\nure was a look-\nout's find. Look out.") == (
        "The steering failed. The steering failure was a look-out's find. Look out."
    )


def test_cleaning_only_ever_removes():
    pick = random.Random(3)
    pieces = [
        "1.",
        "2.1",
        "Findings",
        "Appendix",
        "Contents",
        ":",
        "\n",
        "\n",
        "\f",
        " ",
        "Page",
        "ab",
        "-",
        ".....",
        "é",
    ]
    for _ in range(2000):
        text = "".join(pick.choices(pieces, k=pick.randint(0, 25)))
        letters = iter(text.lower())  # small capitals become capitals
        assert all(letter in letters for letter in "".join(body(text).lower().split()))


@pytest.mark.real_data
@pytest.mark.parametrize("inquiry", ["2012_202", "2019_202"])
def test_a_real_report_cites_the_same_factors_as_pdf_and_as_text(cli, real_data, inquiry):
    [as_pdf] = cli("extract", real_data / f"reports/pdf/taic_{inquiry}.pdf", "--json").json
    [as_text] = cli("extract", real_data / f"reports/taic/{inquiry}.txt", "--json").json
    assert as_pdf["factors"] == as_text["factors"] != []
    assert not any("Page" in relation["sentence"] for relation in as_pdf["relations"] + as_text["relations"])
