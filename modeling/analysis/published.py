"""A published model for Python programs, which warns and refuses as the commands do."""

import warnings
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import TYPE_CHECKING, Any

from modeling.analysis.answer import answer
from modeling.analysis.cautions import on_table
from modeling.analysis.question import Question, ask, model_of
from modeling.bundles import Bundle, Model, read_bundle
from modeling.errors import DataWarning

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class PublishedModel(Model):
    bundle: Bundle = field(kw_only=True, repr=False, compare=False)
    opening: Question = field(kw_only=True, repr=False, compare=False)
    """Keeps the training rows, once read, for the next question."""

    @classmethod
    def opened(cls, bundle: Bundle) -> "PublishedModel":
        for note in bundle.notes:
            warnings.warn(note, DataWarning, stacklevel=3)
        model = model_of(bundle)
        return cls(
            **{each.name: getattr(model, each.name) for each in fields(Model)}, bundle=bundle, opening=ask(bundle)
        )

    def query(
        self, target: str, findings: Mapping[str, Any] | None = None, do: Mapping[str, Any] | None = None
    ) -> "pd.Series":
        import pandas as pd

        result = answer(ask(self.opening, target, findings or {}, do or {}))
        for warning in filter(None, [*result["warnings"], result["assumption"]]):
            warnings.warn(warning, DataWarning, stacklevel=2)
        return pd.Series(result["posterior"], name=result["target"])

    def predict_proba(self, frame: "pd.DataFrame", target: str) -> "pd.DataFrame":
        import pandas as pd

        for name, variable in self.variables.items():
            if variable.span and name in frame and name != target:
                numbers = pd.to_numeric(frame[name], errors="coerce")
                if beyond := int((numbers.notna() & ~numbers.between(*variable.span)).sum()):
                    said = f"{beyond:,} values of {name} lie beyond the training data, and count as the nearest state."
                    warnings.warn(said, DataWarning, stacklevel=2)
        for reason in on_table(ask(self.opening, target), frame):
            warnings.warn(reason, DataWarning, stacklevel=2)
        return super().predict_proba(frame, target)


def load_model(path: Path | str) -> PublishedModel:
    """From a bundle folder, an alias such as `champion`, or a network file."""
    return PublishedModel.opened(read_bundle(path))
