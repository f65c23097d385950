"""`highsea learn`: from a table file to a bundle folder. It uses no home."""

from collections.abc import Collection
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from orchestration.errors import InputError
from orchestration.home.files import file_hash, staged

if TYPE_CHECKING:
    from modeling.bundles import Bundle

MAX_CELLS = 32_000_000  # Learning takes some 100 bytes for each.


def learn_file(
    table: Path,
    target: str,
    out: Path,
    expert: Path | None = None,
    weights: str | None = None,
    ignore: Collection[str] = (),
    thorough: bool = False,
    encoding: str | None = None,
) -> tuple["Bundle", list[str]]:
    """The bundle, and what the user should know about how the file was read."""
    from modeling.bundles import write_bundle
    from modeling.errors import ModelError
    from modeling.tsets.expert import Expert
    from modeling.tsets.table import learn_table
    from orchestration.readers.columns import typed
    from orchestration.readers.tables import read_table, read_toml_text
    from orchestration.report.render import render

    if out.exists() and (out.is_file() or any(out.iterdir())):
        raise InputError(f"{out} is not empty, and a bundle is never overwritten. Name a new folder.")
    advice = Expert.parse(read_toml_text(expert), str(expert)) if expert else Expert()
    read = read_table(table, expect=[target, *ignore, *advice.variables, *filter(None, [weights])], encoding=encoding)
    if len(read.frame) * len(read.frame.columns.difference(list(ignore))) > MAX_CELLS:
        raise InputError(
            f"{table.name} has more than the limit of {MAX_CELLS:,} cells to learn from. Give a sample of its rows, "
            "or leave columns out with --ignore."
        )
    notes = [*read.notes, *(f"Row {reject.row} was set aside: {reject.reason}." for reject in read.rejects)]
    frame = read.frame.assign(
        **{
            name: typed(read.frame[name], advice.advice(name).states, notes)
            for name in read.frame
            if name not in ignore
        }
    )
    del read
    try:
        bundle = learn_table(frame, target, advice, weights, ignore, thorough)
    except ModelError as error:
        raise InputError(f"{table.name}: {error}") from None
    notes += [f"Left out {name}: {reason}." for name, reason in bundle.documents["left_out"].items()]
    source = {"file": table.name, "sha256": file_hash(table), "weights": weights}
    bundle = replace(bundle, documents={**bundle.documents, "table": source})
    bundle = replace(bundle, files={"report.html": render(bundle).encode()})
    with staged(out.resolve()) as draft:
        write_bundle(draft, bundle)
    return bundle, notes
