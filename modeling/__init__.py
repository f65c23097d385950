"""Frames in; networks, metrics and bundles out."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from modeling.analysis.published import load_model
    from modeling.errors import DataWarning, ModelError
    from modeling.learning.parameters import fit_parameters
    from modeling.learning.structure import learn_structure
    from modeling.network import Network

__all__ = ["DataWarning", "ModelError", "Network", "fit_parameters", "learn_structure", "load_model"]

_MODULES = {
    "DataWarning": "errors",
    "ModelError": "errors",
    "Network": "network",
    "fit_parameters": "learning.parameters",
    "learn_structure": "learning.structure",
    "load_model": "analysis.published",
}


def __getattr__(name: str) -> Any:
    # On first use, so that a query does not wait for the learners' imports.
    if name not in _MODULES:
        raise AttributeError(f"module 'modeling' has no attribute '{name}'")
    return getattr(import_module(f"modeling.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
