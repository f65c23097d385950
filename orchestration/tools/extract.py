"""`highsea extract`: text mining on any file, with a home's lexicon."""

from pathlib import Path

from nlp.pipeline.findings import Findings, unread_findings
from orchestration.errors import InputError
from orchestration.home import Home
from orchestration.readers import reports, tables
from orchestration.steps.accidents.mining import home_lexicon, mine


def extract_file(home: Home, path: Path, column: str | None) -> dict[str, Findings]:
    """The findings of a report, or of each row of a table, by a name for the place."""
    lexicon = home_lexicon(home)
    if column is None and path.suffix.lower() not in set(tables.SUFFIXES) - set(reports.SUFFIXES):
        _, own, unread = reports.own_text(path)
        return {path.name: unread_findings(unread, lexicon.factors) if unread else mine(lexicon, [own])[0]}
    if path.suffix.lower() == ".pdf":
        raise InputError(f"{path.name} is a PDF and has no columns. Leave out --column.")
    table = tables.read_table(path, expect=[column] if column else ())
    names = list(table.frame.columns)
    if column is None and len(names) == 1:
        column = names[0]
    if column not in names:
        fault = f"has no column '{column}'" if column else "is a table"
        raise InputError(f"{path.name} {fault}. Name the one with the texts by --column: {', '.join(names)}.")
    texts = table.frame[column]
    if len(names) == 1:  # here an empty cell looks like a blank line, yet it is a row and keeps its place
        texts = texts.reindex(range(min(2, texts.index[0]), texts.index[-1] + 1))
    found = dict(zip(texts.index, mine(lexicon, texts.fillna("")), strict=True))
    found |= {reject.row: unread_findings(reject.reason, lexicon.factors) for reject in table.rejects}
    return {f"{path.name}, row {row}": found[row] for row in sorted(found)}
