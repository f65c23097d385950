"""`highsea extract`: text mining on any file, with a home's lexicon."""

from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

from nlp.pipeline.conclusions import concluded
from nlp.pipeline.findings import Findings, empty_findings
from orchestration.errors import InputError
from orchestration.home import Home
from orchestration.readers import reports, tables
from orchestration.steps.accidents.mining import home_lexicon, mine


def report_findings(
    report: reports.Report, read: Callable[[list[str]], Iterable[Findings]], factors: list[str]
) -> Findings:
    if report.unread:
        return empty_findings(factors, report.unread)
    whole, *statements = read([report.own, *(each.text for each in report.conclusions or [])])
    if report.conclusions is None:
        return whole
    return concluded(whole, report.conclusions, statements) | {"summary": report.summary}


def extract_file(
    home: Home, path: Path, column: str | None, encoding: str | None = None
) -> tuple[dict[str, Findings], list[str]]:
    """The findings of a report, or of each row of a table, by a name for the place; and notes for the user."""
    lexicon = home_lexicon(home)
    if column is None and path.suffix.lower() not in set(tables.SUFFIXES) - set(reports.SUFFIXES):
        report = reports.read_report(path, encoding)
        notes = [f"{path.name} gives no factors: {reports.NO_CONCLUSIONS}."] if report.conclusions == [] else []
        return {path.name: report_findings(report, partial(mine, lexicon), lexicon.factors)}, notes
    if path.suffix.lower() == ".pdf":
        raise InputError(f"{path.name} is a PDF and has no columns. Leave out --column.")
    table = tables.read_table(path, expect=[column] if column else (), encoding=encoding)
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
    found |= {reject.row: empty_findings(lexicon.factors, reject.reason) for reject in table.rejects}
    return {f"{path.name}, row {row}": found[row] for row in sorted(found)}, table.notes
