"""Shallow English grammar that the factor and relation finders share."""
