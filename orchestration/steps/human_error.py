"""The human-error study, from the workbook in the home."""

from dataclasses import replace
from pathlib import Path

from modeling.bundles import Bundle
from orchestration.errors import InputError, MissingInput
from orchestration.home import Home
from orchestration.home.files import write_atomically
from orchestration.home.studies import HUMAN_ERROR
from orchestration.steps.publish import publish

WORKBOOK = "human_error.xlsx"


def take_answers(home: Home, file: Path) -> Bundle:
    """Check a filled workbook, make it the home's, and publish its model."""
    from orchestration.readers.elicitation import read_panel

    content, own = file.read_bytes(), home.user_file(WORKBOOK)
    if not read_panel(content, file):
        raise InputError(f"{file} has no answers yet. Each expert fills a column, from C3 down.")
    with home.locked():
        kept = [path.read_bytes() for path in home.registry(HUMAN_ERROR.name).folder.glob(f"v*/home/{WORKBOOK}")]
        if own.exists() and own.read_bytes() not in (content, *kept) and read_panel(own.read_bytes(), own):
            raise InputError(f"{own} has answers that no model keeps. Move it away, or read it with `highsea elicit`.")
        write_atomically(own, content)
        return publish(home.refreshed(), HUMAN_ERROR, lambda: pool_answers(content, own))


def pool_answers(content: bytes | None, file: Path) -> Bundle:
    """The study's bundle from a workbook. `file` names it in messages."""
    if content is None:
        raise MissingInput("no answers of experts; `highsea elicit` writes the questions")
    from modeling.human_error.study import study
    from orchestration.readers.elicitation import read_panel
    from orchestration.report.human_error import describe

    experts = read_panel(content, file)
    if not experts:
        raise MissingInput(f"no answers in {WORKBOOK} yet; each expert fills a column")
    bundle = study(experts)
    return replace(bundle, documents={**bundle.documents, "report": describe(bundle.documents["metrics"])})
