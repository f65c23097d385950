"""Models with all that explains them, stored as readable data."""

from modeling.bundles.bundle import Bundle
from modeling.bundles.model import Model
from modeling.bundles.storage import read_bundle, write_bundle
from modeling.bundles.variable import UNRECORDED, Variable
from modeling.plain import plain

__all__ = ["UNRECORDED", "Bundle", "Model", "Variable", "plain", "read_bundle", "write_bundle"]
