"""A command's result as a DataFrame."""

import warnings
from collections.abc import Mapping
from typing import Any

import pandas as pd

from modeling.errors import DataWarning


def frame_of(rows: Any, result: Mapping[str, Any]) -> pd.DataFrame:
    """The whole result stays in `attrs`, and what the command would print beside it is raised as warnings."""
    said = [*result.get("notes", ()), result.get("assumption"), *result.get("warnings", ()), *result.get("remarks", ())]
    for warning in dict.fromkeys(filter(None, [*said, *result.get("unknown", {}).values()])):
        warnings.warn(warning, DataWarning, stacklevel=3)
    frame = pd.DataFrame(rows)
    frame.attrs = dict(result)
    return frame
