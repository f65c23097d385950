"""One version of a study's results."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from modeling.bundles.model import Model

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class Bundle:
    study: str
    model: Model | None
    documents: Mapping[str, Any] = field(default_factory=dict)
    """JSON values by name. Publishing adds `inputs`, `settings` and `gate`."""
    tables: Mapping[str, "pd.DataFrame"] = field(default_factory=dict)
    files: Mapping[str, bytes] = field(default_factory=dict)
    """Other files by relative path. Publishing adds `report.html`, and the user's files that it read under `home/`."""
    notes: tuple[str, ...] = ()
    """What every output made from this bundle must say, such as that its data is synthetic."""
    version: str | None = None
    folder: Path | None = None
    """Where it was read from; a table is the file `NAME.parquet` there."""
