"""The workbook of human-error questions, filled with the illustrative answers."""

from pathlib import Path

from orchestration.demo.files import DemoFile
from orchestration.steps.human_error import WORKBOOK


def write(folder: Path, seed: int) -> list[DemoFile]:
    from orchestration.readers.elicitation import example_workbook

    (folder / WORKBOOK).write_bytes(example_workbook())
    return [DemoFile("home", folder / WORKBOOK)]
