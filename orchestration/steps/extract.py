"""Text mining with a home's lexicon and settings, on texts or on any file."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from nlp.errors import TextError
from nlp.lexicon.concepts import Lexicon, load_lexicon
from nlp.pipeline.findings import Findings, unread_findings
from orchestration.errors import InputError
from orchestration.home import Home
from orchestration.readers import reports, tables
from orchestration.readers.report_body import body


@contextmanager
def _as_input_error() -> Iterator[None]:
    try:
        yield
    except TextError as error:
        raise InputError(str(error)) from None


def home_lexicon(home: Home) -> Lexicon:
    with _as_input_error():
        return load_lexicon(home.user_file("lexicon.toml"))


def _model(home: Home) -> str | None:
    """The setting `nlp.model`; a relative folder lies in the home."""
    model = home.settings.nlp.model
    folder = home.root / Path(model).expanduser() if model else None
    return str(folder) if folder and folder.is_dir() else model


def pipeline_name(home: Home) -> str:
    """What reads this home's text, for the bundle: "rules", or "rules on en_core_web_sm 3.8.0"."""
    if not (model := _model(home)):
        return "rules"
    from nlp.pipeline.components import trained_name

    with _as_input_error():
        return f"rules on {trained_name(model)}"


def mine(home: Home, texts: Iterable[str]) -> list[Findings]:
    from nlp.pipeline.miner import Miner

    with _as_input_error():
        return list(Miner(home_lexicon(home), _model(home)).read(texts))


def extract_file(home: Home, path: Path, column: str | None) -> dict[str, Findings]:
    """The findings of a report, or of each row of a table, by a name for the place."""
    if column is None and path.suffix.lower() not in set(tables.SUFFIXES) - set(reports.SUFFIXES):
        text, unread = reports.report_text(path)
        return {
            path.name: unread_findings(unread, home_lexicon(home).factors) if unread else mine(home, [body(text)])[0]
        }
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
    found = dict(zip(texts.index, mine(home, texts.fillna("")), strict=True))
    factors = home_lexicon(home).factors
    found |= {reject.row: unread_findings(reject.reason, factors) for reject in table.rejects}
    return {f"{path.name}, row {row}": found[row] for row in sorted(found)}
