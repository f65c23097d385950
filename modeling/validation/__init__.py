"""Judging any model of a categorical outcome: folds, metrics, baselines, paired comparison and axioms."""
