import csv
import datetime
import gzip
import io
import random
import zipfile

import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from orchestration.errors import InputError
from orchestration.readers.tables import (
    grid,
    parquet,
    parts,
    read_parts,
    read_table,
    unpack,
    workbook,
    write_parts,
    write_table,
)
from orchestration.readers.values import parse_numbers

ROWS = [["name", "flag", "tons"], ["Sjöfart, Côte", "NA", "12"], ["None", "", "7.5"], ['The "Gull"', "null", "3"]]


def as_csv(rows=ROWS, **dialect):
    text = io.StringIO()
    csv.writer(text, **{"lineterminator": "\n", **dialect}).writerows(rows)
    return text.getvalue()


def zipped(**members):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(f"{name}.csv", content)
    return data.getvalue()


def as_workbook():
    book = openpyxl.Workbook()
    book.active.append(["Read me"])
    sheet = book.create_sheet()
    for row in [["Fleet"], [], ROWS[0], *([name, flag or None, float(tons)] for name, flag, tons in ROWS[1:])]:
        sheet.append(row)
    data = io.BytesIO()
    book.save(data)
    return data.getvalue()


def saved(folder, content):
    path = folder / "table.csv"
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def cells(table):
    return [list(table.frame), *table.frame.fillna("").to_numpy().tolist()]


FORMS = {
    "plain": as_csv(),
    "semicolons": as_csv(delimiter=";"),
    "tabs in UTF-16": as_csv(delimiter="\t", lineterminator="\r\n").encode("utf-16"),
    "UTF-32": as_csv().encode("utf-32"),
    "pipes": as_csv(delimiter="|"),
    "byte-order mark": as_csv().encode("utf-8-sig"),
    "Windows-1252": as_csv().encode("cp1252"),
    "old Mac line ends": as_csv(lineterminator="\r"),
    "no last line end": as_csv().rstrip(),
    "separate accents": as_csv().replace("ö", "o\u0308"),
    "title": "Fleet list\nExported,2024\n\n" + as_csv(),
    "Excel's hint": "sep=;\n" + as_csv(delimiter=";"),
    "empty rows": as_csv([ROWS[0], [], ROWS[1], ["  "], *ROWS[2:], ["", "", ""]]),
    "empty last column": as_csv([ROWS[0]] + [[*row, ""] for row in ROWS[1:]]),
    "spaces": as_csv(quoting=csv.QUOTE_ALL).replace('","', '", "'),
    "gzip": gzip.compress(as_csv().encode()),
    "ZIP": zipped(ships=as_csv(), **{"__MACOSX/._ships": "x"}),
    "workbook": as_workbook(),
    "Parquet": pd.DataFrame(ROWS[1:], columns=ROWS[0]).astype({"tons": float}).to_parquet(),
}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("expect", [(), ("flag",)])
def test_every_form_gives_the_same_cells(tmp_path, form, expect):
    table = read_table(saved(tmp_path, FORMS[form]), expect)
    assert cells(table) == ROWS
    assert table.frame["flag"].isna().tolist() == [False, True, False]
    assert table.rejects == []


def test_expected_names_lend_their_spelling(tmp_path):
    table = read_table(saved(tmp_path, "Ship,,Size\nIMO ,Note,Gross Tonnage\n1,x,2\n"), ["imo", "gross_tonnage"])
    assert table.frame.loc[3].to_dict() == {"imo": "1", "Note": "x", "gross_tonnage": "2"}
    assert table.header == ["IMO", "Note", "Gross Tonnage"]


def test_rows_of_empty_cells_can_be_kept_but_blank_lines_never(tmp_path):
    assert next(read_parts(saved(tmp_path, "a,b\n1,2\n,\n\n3,4\n,\n\n"))).frame.index.tolist() == [
        2,
        3,
        5,
        6,
    ]
    assert next(read_parts(saved(tmp_path, 'a\n1\n""\n2\n'))).frame.index.tolist() == [2, 3, 4]


def test_cells_can_be_had_untouched(tmp_path):
    table = next(read_parts(saved(tmp_path, "A ,b,\n'=x ,,\n"), ["a"]))
    assert table.frame.loc[2, "a"] == "=x"
    assert table.typed.loc[2].dropna().to_dict() == {"A ": "'=x "}


def test_a_row_of_units_is_set_aside_but_not_a_row_of_words(tmp_path):
    assert read_table(saved(tmp_path, "id,wind,wave\n,m/s,m\nA,3,1.5\n")).frame.index.tolist() == [3]
    assert read_table(saved(tmp_path, "id,wind,wave\nB,calm,low\nA,3,1.5\n")).rejects == []
    assert read_table(saved(tmp_path, "wind,wave\nNA,NA\n3,1.5\n")).rejects == []


def test_bad_rows_are_rejected_alone(tmp_path):
    text = 'a,b\n1,"two\nlines"\n3\n4,5,6\n7,"open\n8,9\n10,"x"\nTotal,19\n'
    table = read_table(saved(tmp_path, text), ["a"])
    assert table.frame["b"].to_dict() == {2: "two\nlines", 6: "9", 7: "x"}
    assert [(reject.row, reject.delivered) for reject in table.rejects] == [
        (3, "3"),
        (4, "4,5,6"),
        (5, '7,"open'),
        (8, '{"a": "Total", "b": "19"}'),
    ]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "is empty"),
        ("\ufeff\r\n", "is empty"),
        ("a,b\n", "no rows"),
        ("a,b,c\n1,2,3\n4,5", "cut off"),
        ('a,b\n1,"x"\n2,"unfini', "cut off"),
        ("<!DOCTYPE html><p>Please log in", "web page"),
        (FORMS["gzip"][:-12], "cut off"),
        (FORMS["workbook"][:-200], "cut off"),
        (FORMS["Parquet"][:-20], "cut off"),
        (zipped(a="x\n1", b="x\n2"), "one table"),
        (bytes(range(256)), "no text"),
        (as_csv().encode("utf-16-le"), "UTF-8"),
        ("a,a,b\n1,2,3\n", "two different columns"),
    ],
    ids=range(13),
)
def test_refusals_name_the_file_and_the_cause(tmp_path, content, cause):
    with pytest.raises(InputError, match=rf"table\.csv.*{cause}"):
        read_table(saved(tmp_path, content), ["a"])


@pytest.mark.parametrize(("opening", "cause"), [(b"%PDF-1.5\n", "is a PDF.*add reports"), (b"\x89PNG", "no text")])
def test_a_binary_file_gets_its_refusal_and_no_other_message(tmp_path, caplog, opening, cause):
    with pytest.raises(InputError, match=cause):
        read_table(saved(tmp_path, opening + random.Random(0).randbytes(5_000)))
    assert not caplog.messages


@pytest.mark.parametrize("pack", [str.encode, lambda text: gzip.compress(text.encode()), lambda text: zipped(a=text)])
def test_the_limit_is_on_the_unpacked_size(tmp_path, monkeypatch, pack):
    monkeypatch.setattr(unpack, "MAX_BYTES", 1000)
    with pytest.raises(InputError, match="limit"):
        read_table(saved(tmp_path, pack("a,b\n" * 300)))


@pytest.mark.parametrize(
    ("module", "limit", "size", "forms"),
    [
        (grid, "MAX_ROWS", 3, ["plain", "Parquet"]),
        (grid, "MAX_COLUMNS", 3, ["plain", "Parquet", "workbook"]),
        (grid, "MAX_CELLS", 9, ["plain", "Parquet"]),
        (workbook, "MAX_WORKBOOK_CELLS", 19, ["workbook"]),
    ],
)
def test_a_table_at_a_limit_is_read_and_one_past_it_refused(tmp_path, monkeypatch, module, limit, size, forms):
    for form in forms:
        monkeypatch.setattr(module, limit, size)
        assert cells(read_table(saved(tmp_path, FORMS[form]))) == ROWS
        monkeypatch.setattr(module, limit, size - 1)
        with pytest.raises(InputError, match=f"limit of {size - 1} "):
            read_table(saved(tmp_path, FORMS[form]))


def test_a_text_that_parquet_stores_once_counts_each_time(tmp_path, monkeypatch):
    monkeypatch.setattr(unpack, "MAX_BYTES", 10_000)
    with pytest.raises(InputError, match="unpacked"):
        read_table(saved(tmp_path, pd.DataFrame({"a": ["x" * 200] * 60}).to_parquet()))


def test_a_workbooks_error_is_text_as_in_csv(tmp_path):
    book = openpyxl.Workbook()
    for row in (["name", "tons"], ["Gull", "#DIV/0!"]):
        book.active.append(row)
    book.save(tmp_path / "book.xlsx")
    assert cells(read_table(tmp_path / "book.xlsx"))[1] == ["Gull", "#DIV/0!"]


def test_a_text_too_long_for_a_sheet_is_refused_not_cut(tmp_path):
    with pytest.raises(InputError, match=r"narrative.*32,767"):
        write_table(pd.DataFrame({"narrative": ["x" * 32_768]}), tmp_path / "out.xlsx")


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(st.lists(st.sampled_from(["1,2", "é, x", '3,"a\nb"', '4,5" gun', '6,"open', "7", "", '"8","9"']), max_size=12))
def test_where_the_parts_end_changes_nothing(tmp_path_factory, lines):
    path = saved(tmp_path_factory.mktemp("parts"), "\n".join(["a,b", "0,0", *lines, '0,"end"', ""]))

    def read(characters):
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(parts, "PART_CHARACTERS", characters)
            table = read_table(path, ["a", "b"])
        return cells(table), table.frame.index.tolist(), table.rejects

    assert read(1) == read(9) == read(1000)


def test_other_columns_settle_a_doubtful_decimal_mark(tmp_path):
    frame = read_table(saved(tmp_path, "wind;tons\n12,5;1.234\n3,25;850\n")).frame
    assert parse_numbers(frame["tons"]).tolist() == [1234, 850]


@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(
    st.lists(st.lists(st.text('ab1 ,;"\né', max_size=5), min_size=3, max_size=3), min_size=1, max_size=6),
    st.sampled_from(",;\t"),
    st.sampled_from([csv.QUOTE_ALL, csv.QUOTE_MINIMAL]),
)
def test_whatever_the_csv_module_writes_comes_back(tmp_path_factory, rows, separator, quoting):
    rows = [["id", "x", "y", "z"], *([str(number), *row] for number, row in enumerate(rows))]
    path = saved(tmp_path_factory.mktemp("csv"), as_csv(rows, delimiter=separator, quoting=quoting))
    assert cells(read_table(path, ["id"])) == [[cell.strip() for cell in row] for row in rows]


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".xlsx", ".parquet"])
def test_written_tables_read_back(tmp_path, suffix):
    frame = pd.DataFrame({"=name": ["=1+1", "-5.5", None, "@x, y"], "n": pd.array([1, None, -3, 4], "Int64")})
    write_table(frame, tmp_path / f"out{suffix}")
    expected = [["=name", "n"], ["=1+1", "1"], ["-5.5", ""], ["", "-3"], ["@x, y", "4"]]
    assert cells(read_table(tmp_path / f"out{suffix}")) == expected


@pytest.mark.parametrize("suffix", [".csv", ".parquet"])
def test_parts_add_up_to_the_whole(tmp_path, monkeypatch, suffix):
    monkeypatch.setattr(parts, "PART_CHARACTERS", 30)
    monkeypatch.setattr(parquet, "PART_CELLS", 14)
    frame = pd.DataFrame({"n": range(60), "text": ['two\n"lines"\nor three', None, None, "x", None] * 12})
    source, copy = tmp_path / f"in{suffix}", tmp_path / f"out{suffix}"
    write_table(frame, source)
    tables = list(read_parts(source))
    assert len(tables) > 5
    write_parts((part.typed for part in tables), copy)
    for result in (pd.concat(part.frame for part in tables), read_table(copy).frame):
        pd.testing.assert_frame_equal(result, read_table(source).frame)
        assert result["text"].fillna("").tolist() == frame["text"].fillna("").tolist()


def test_written_text_is_no_formula(tmp_path):
    frame = pd.DataFrame({"=a": ["=1+1", "+x", "-2+3", "@SUM(A1)", "\t=1", "-2.5", "plain"]})
    write_table(frame, tmp_path / "out.csv")
    written = [row[0] for row in csv.reader(io.StringIO((tmp_path / "out.csv").read_text()))]
    assert written == ["'=a", "'=1+1", "'+x", "'-2+3", "'@SUM(A1)", "'\t=1", "-2.5", "plain"]
    write_table(frame, tmp_path / "out.xlsx")
    assert {cell.data_type for cell in openpyxl.load_workbook(tmp_path / "out.xlsx").active["A"]} == {"s"}


def test_nul_padding_is_no_part_of_a_cell(tmp_path):
    rows = "".join(f"{number},tanker\n" for number in range(40))
    (path := tmp_path / "padded.csv").write_text(f"id,type\n{rows}40,tanker\0\0\n\0\0")
    assert read_table(path).frame["type"].tolist() == ["tanker"] * 41


def test_a_last_row_that_ends_inside_a_quote_is_not_taken_for_whole(tmp_path):
    (path := tmp_path / "cut.csv").write_text('id,part,note\n8,valve,none\n9,6" pipe,"one')
    with pytest.raises(InputError, match="cut off"):
        read_table(path)


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("cp1250", ["Łódź", "Świnoujście", "Kołobrzeg"]),
        ("cp1250", ["ŚWINOUJŚCIE"]),
        ("cp1250", ["Šibenik", "Korčula"]),
        ("cp1252", ["NIÑA"]),
        ("cp1254", ["İzmir", "Çeşme"]),
        ("cp932", ["第六幸福丸", "登録", "貨物船"]),
        ("utf-8", ["BJØRN"]),
        ("cp1251", ["КАПИТАН ВОРОНИН", "Мурманск"]),
        ("cp1252", ["Tromsø", "BJØRN"]),
        ("cp1252", ["Sète", "54°30'N"]),
        ("cp1253", ["Άγιος Νικόλαος", "Πειραιάς"]),
        ("cp1253", ["ΑΓΙΟΣ ΝΙΚΟΛΑΟΣ", "ΠΕΙΡΑΙΑΣ"]),
        ("cp1256", ["السويس", "سفينة"]),
        ("cp932", ["第八幸福丸", "さくら", "貨物船"]),
        ("cp949", ["한국", "어선", "부산항"]),
        ("gb18030", ["长江之星", "中国", "渔船"]),
        ("utf-8", ["é"]),
    ],
)
def test_a_code_page_is_told_from_a_few_names_at_the_end_of_a_long_file(tmp_path, encoding, names):
    rows = [["name", "type"], *[["BLUE STAR", "Tanker"]] * 20_000, *([name, "Cargo"] for name in names)]
    table = read_table(saved(tmp_path, as_csv(rows).encode(encoding)))
    assert table.frame["name"].tail(len(names)).tolist() == names
    assert any("--encoding" in note for note in table.notes) == (encoding != "utf-8")


def test_a_very_long_quoted_cell_is_not_taken_for_many_columns(tmp_path):
    text = "and, " * 300_000 + "so on"
    assert read_table(saved(tmp_path, f'name,text\nA,short\nB,"{text}"\n'.encode())).frame["text"].iloc[1] == text


def test_a_named_encoding_overrules_the_guess_and_must_fit(tmp_path):
    path = saved(tmp_path, "name,type\nMünchen,Tug\n".encode("cp850"))
    assert cells(read_table(path, encoding="cp850"))[1] == ["München", "Tug"]
    with pytest.raises(InputError, match="line 2, is not in utf-8"):
        read_table(path, encoding="utf-8")


def saved_sheets(folder, **sheets):
    book = openpyxl.Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        sheet.sheet_state = "hidden" if title == "draft" else "visible"
        for row in rows:
            sheet.append(row)
    book.save(folder / "book.xlsx")
    return folder / "book.xlsx"


def test_every_visible_sheet_that_fits_is_read_and_the_others_are_named(tmp_path):
    path = saved_sheets(
        tmp_path,
        draft=[["name", "flag", "tons"], *[["Old", "PAN", 1]] * 9],
        north=[["Fleet"], ["name", "flag", "tons"], ["Gull", "NOR", 12], ["Tern", "SWE", 3], ["Total", None, 15]],
        summary=[["flag", "ships", "share"], ["NOR", 1, 0.5]],
        south=[["Tons", "Name"], ["1,234", "Skua"]],
    )
    table = read_table(path, ["name", "flag", "tons"])
    assert cells(table)[1:] == [["Gull", "NOR", "12"], ["Tern", "SWE", "3"], ["Skua", "", "1,234"]]
    assert table.sheets.to_dict() == {3: "north", 4: "north", 7: "south"}
    assert [(reject.row, reject.reason) for reject in table.rejects] == [(5, "a row of totals")]
    notes = " ".join(table.notes)
    assert all(
        said in notes for said in ("hidden sheet 'draft'", "out the sheet 'summary'", "'south' has no column flag")
    )
    with pytest.raises(InputError, match="sheet 'south', row 2, column tons"):
        parse_numbers(table.frame["tons"])


def test_a_sheet_with_most_of_the_wanted_columns_fits_whatever_else_it_has(tmp_path):
    path = saved_sheets(
        tmp_path, one=[["name", "flag", "tons"], ["Gull", "NOR", 12]], two=[["name", "flag", *"abc"], ["Tern", "SWE"]]
    )
    assert read_table(path, ["name", "flag", "tons"]).frame["name"].tolist() == ["Gull", "Tern"]


@pytest.mark.parametrize("suffix", [".xlsx", ".parquet", ".csv"])
def test_a_sheets_cells_are_written_in_their_own_types(tmp_path, suffix):
    day = datetime.datetime(2024, 1, 31, 14, 30)
    rows = [["id", "n", "day", "mixed"], ["007", 12, day, 4], ["008", 7.5, None, "calm"]]
    write_table(next(read_parts(saved_sheets(tmp_path, one=rows))).typed, out := tmp_path / f"out{suffix}")
    if suffix == ".xlsx":
        assert [list(row) for row in openpyxl.load_workbook(out).active.values] == rows
    elif suffix == ".parquet":
        assert pd.read_parquet(out).iloc[0].tolist() == ["007", 12, day, "4"]
    else:
        assert cells(read_table(out))[1] == ["007", "12", "2024-01-31 14:30:00", "4"]


def test_rejects_can_hide_the_columns_that_were_not_asked_for(tmp_path):
    table = read_table(saved(tmp_path, "id,master\n1,Ann Lee\n2,Bo Ek,too many\n3,Cy Orr\n"), ["id"])
    rejects = table.reject(pd.Series({2: "wrong"}), only=["id"])
    assert [(reject.row, reject.delivered) for reject in rejects] == [(2, '{"id": "1"}'), (3, "")]
