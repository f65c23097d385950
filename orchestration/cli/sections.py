"""A side study's report in the terminal."""

from typing import Any

from orchestration.cli.common import console, print_table


def print_report(report: dict[str, Any]) -> None:
    """The findings and sections of a side study's document `report`."""
    console.print(*report["findings"], sep="\n", end="\n\n", soft_wrap=False)
    for section in report["sections"]:
        console.print(section["title"], style="bold")
        if section["text"]:
            console.print(section["text"], end="\n" if section["rows"] else "\n\n", soft_wrap=False)
        if section["rows"]:
            print_table(list(section["rows"][0]), [list(row.values()) for row in section["rows"]])
