"""The options and arguments that several commands take."""

import codecs
from pathlib import Path
from typing import Annotated

import typer

from orchestration.home import studies


def _codec(name: str | None) -> str | None:
    """One name for each encoding, so that `Windows-1251` and `cp1251` make one delivery."""
    if not name:
        return None
    try:
        "a".encode(name)  # refuses a codec that is not for text, such as base64
        return codecs.lookup(name).name
    except (LookupError, UnicodeError):
        raise typer.BadParameter(f"'{name}' is no encoding. Examples: utf-8, cp1251, cp1252, shift_jis.") from None


Home = Annotated[
    Path | None,
    typer.Option("--home", help="The folder with all state.", show_default="HIGHSEA_HOME, else ./highsea-home"),
]
Json = Annotated[bool, typer.Option("--json", help="Print JSON on standard output.")]
Model = Annotated[
    str,
    typer.Option("--model", help="A version such as 3, a bundle folder or a network file; by default the one in use."),
]
Study = Annotated[str, typer.Option("--study", help=f"One of {', '.join(studies.STUDIES)}.")]
Encoding = Annotated[
    str | None,
    typer.Option(
        "--encoding", callback=_codec, help="The file's code page, such as cp1251.", show_default="told from its text"
    ),
]

Target = Annotated[
    str | None,
    typer.Argument(
        help="The variable to ask about; `highsea variables` lists them.", show_default="the model's main outcome"
    ),
]
State = Annotated[
    str | None,
    typer.Option("--state", help="The target's state to follow.", show_default="the study's adverse state"),
]
Given = Annotated[
    list[str] | None,
    typer.Option(
        "--given",
        metavar="NAME=VALUE",
        help="What is known: a state, a number, one of several states (A,B) or likelihoods (A:0.7,B:0.3). Repeat it "
        "for each variable.",
    ),
]
Do = Annotated[
    list[str] | None,
    typer.Option("--do", metavar="NAME=VALUE", help="An intervention: set a condition instead of observing it."),
]

Since = Annotated[int | None, typer.Option(metavar="YEAR", min=1900, max=2100, help="The first year.")]
Until = Annotated[int | None, typer.Option(metavar="YEAR", min=1900, max=2100, help="The last year.")]
Out = Annotated[Path | None, typer.Option(help="Also write the table as .csv, .xlsx or .parquet.")]
Fleet = Annotated[
    str | None, typer.Option(help="Which count of ships, if the home has several.", show_default="the largest")
]
