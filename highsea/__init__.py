"""Highsea in a notebook: open a home, and get its tables, models and rates as DataFrames."""

from highsea.home import Home, open_home
from highsea.model import Answer, Model
from modeling.errors import DataWarning, ModelError
from orchestration.errors import InputError

__all__ = ["Answer", "DataWarning", "Home", "InputError", "Model", "ModelError", "open_home"]
