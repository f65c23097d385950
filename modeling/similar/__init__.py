"""The accidents nearest to a notice, a description or another accident."""

from modeling.similar.nearest import SimilarAccidents, cautions, outcomes
from modeling.similar.texts import Texts

__all__ = ["SimilarAccidents", "Texts", "cautions", "outcomes"]
