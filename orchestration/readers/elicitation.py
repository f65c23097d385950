"""The workbook in which experts answer the human-error questions: written, and read back cell by cell."""

import io
import math
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from openpyxl import Workbook
from openpyxl.styles import Alignment, Font
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.datavalidation import DataValidation

from modeling.errors import ModelError
from modeling.human_error import example
from modeling.human_error.answers import SCALE, Expert, triangle
from modeling.human_error.factors import QUESTIONS
from orchestration.errors import InputError
from orchestration.readers.tables.workbook import open_sheets, sheet_rows

WEIGHT = "WEIGHT"
OTHER_HEADINGS = ("code", "question", "comment", "note", "remark")
MOST_FAULTS_SHOWN = 12
MAX_CELLS = 50_000  # room for a thousand experts
HOW_TO_ANSWER = f"Answer with {', '.join(SCALE)}, or a probability from 0 to 1."
GUIDE = (
    "Each expert fills one column of the sheet Answers. Add or rename columns as you need; an empty one is ignored.",
    "A weight says how much an expert counts beside the others. Only the ratios matter.",
    HOW_TO_ANSWER,
    "No word means less than about 3%, so give a number for anything rarer.",
    "Then call: highsea elicit FILE",
)


def blank_workbook(experts: int) -> bytes:
    return _workbook({f"Expert {number + 1}": 1.0 for number in range(experts)}, {}, GUIDE)


def example_workbook() -> bytes:
    return _workbook(example.WEIGHTS, example.ANSWERS, (example.NOTE, *GUIDE))


def _workbook(weights: Mapping[str, float], answers: Mapping[str, Sequence[Any]], guide: Sequence[str]) -> bytes:
    workbook = Workbook()
    sheet = workbook.active
    sheet.title = "Answers"
    sheet.append(["Code", "Question", *weights])
    sheet.append([WEIGHT.lower(), "How much does this expert count?", *weights.values()])
    for code, question in QUESTIONS.items():
        sheet.append([code, question, *answers.get(code, ())])
        sheet.cell(sheet.max_row, 2).alignment = Alignment(wrap_text=True)
    for cell in sheet[1]:
        cell.font = Font(bold=True)
        sheet.column_dimensions[cell.column_letter].width = {1: 9, 2: 80}.get(cell.column, 15)
    sheet.freeze_panes = "C2"
    choices = DataValidation(type="list", formula1=f'"{",".join(SCALE)}"', showErrorMessage=False)
    choices.add(f"C3:{get_column_letter(sheet.max_column)}{sheet.max_row}")
    sheet.add_data_validation(choices)

    notes = workbook.create_sheet("Guide")
    for line in guide:
        notes.append([line])
    notes.append([])
    notes.append(["Word", "Least", "Likeliest", "Greatest"])
    for word, corners in SCALE.items():
        notes.append([word, *corners])
    notes.column_dimensions["A"].width = 14
    content = io.BytesIO()
    workbook.save(content)
    return content.getvalue()


def read_panel(content: bytes, file: Path) -> list[Expert]:
    """The experts who answered anything, less those of weight 0. Every faulty cell is named."""
    sheet, grid, top, left = _find_answers(content, file)
    rows = _rows_by_code(grid, top, left, file)
    experts: list[Expert] = []
    faults: list[str] = []
    for column in range(len(grid[top])):
        letter, name = get_column_letter(column + 1), grid[top][column]
        cells = {code: grid[row][column] for code, row in rows.items()}
        if name.casefold().removesuffix("s") in OTHER_HEADINGS or not any(map(cells.get, QUESTIONS)):
            continue
        if not name or name in (expert.name for expert in experts):
            faults.append(f"{letter}{top + 1}: each expert needs a name of their own")
        values: dict[str, Any] = {}
        for code, text in cells.items():
            try:
                if not text:
                    raise ModelError("blank")
                values[code] = _weight(text) if code == WEIGHT else triangle(text)
            except ModelError as error:
                faults.append(f"{letter}{rows[code] + 1} ({name}, {code}): {error}")
        experts.append(Expert(name, values.pop(WEIGHT, 1.0), values))
    if faults:
        more = f"\n  and {len(faults) - MOST_FAULTS_SHOWN} more" * (len(faults) > MOST_FAULTS_SHOWN)
        shown = "".join(f"\n  {fault}" for fault in faults[:MOST_FAULTS_SHOWN])
        raise InputError(f"Correct these cells of {file}, sheet {sheet}:{shown}{more}\n{HOW_TO_ANSWER}")
    if experts and not any(expert.weight for expert in experts):
        raise InputError(f"{file}, row {rows[WEIGHT] + 1}: give at least one expert a weight above 0.")
    return [expert for expert in experts if expert.weight]


def _find_answers(content: bytes, file: Path) -> tuple[str, list[list[str]], int, int]:
    """The sheet that has the heading Code: its name, its cells as text from A1 on, and that heading's place."""
    found = []
    for sheet in open_sheets(content, str(file), MAX_CELLS)[0]:
        grid = [[cell.strip() for cell in row] for row in sheet_rows(sheet)]
        places = ((top, at) for top, row in enumerate(grid) for at, cell in enumerate(row) if cell.lower() == "code")
        if place := next(places, None):
            found.append((sheet.name, grid, *place))
    if len(found) != 1:
        raise InputError(
            f"{file} has {len(found)} sheets with the heading Code. It needs one, with a column for each expert, "
            "as `highsea elicit --out FILE` writes it."
        )
    return found[0]


def _rows_by_code(grid: list[list[str]], top: int, left: int, file: Path) -> dict[str, int]:
    rows: dict[str, int] = {}
    for row in range(top + 1, len(grid)):
        code = grid[row][left].upper().replace(" ", "")
        if code in rows:
            raise InputError(f"{file}: rows {rows[code] + 1} and {row + 1} both have the code {code}. Keep one.")
        if code == WEIGHT or code in QUESTIONS:
            rows[code] = row
    if absent := [code for code in (WEIGHT, *QUESTIONS) if code not in rows]:
        raise InputError(f"{file} has no row with the code {', '.join(absent)}. Copy it from a new workbook.")
    return rows


def _weight(text: str) -> float:
    try:
        weight = float(text.replace(",", "."))
    except ValueError:
        weight = math.nan
    if not 0 <= weight <= 1e9:
        raise ModelError(f"'{text}' is no weight; give a number from 0 up")
    return weight
