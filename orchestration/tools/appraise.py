"""A file of measures, appraised."""

from pathlib import Path
from typing import Any

from modeling.bundles import Bundle
from modeling.risk.appraisal import appraise
from orchestration.errors import InputError
from orchestration.readers.measures import read_measures


def appraise_file(
    bundle: Bundle, file: Path, threshold: float | None = None, encoding: str | None = None, **scope: Any
) -> dict[str, Any]:
    """A threshold that is given overrules the file's. `scope` chooses the years and the fleet."""
    if not file.exists():
        raise InputError(f"{file} does not exist. To write an example there: highsea appraise {file} --example")
    measures, own = read_measures(file, encoding)
    return appraise(bundle, measures, own if threshold is None else threshold, **scope)
