"""Learning tables, structures and states from data."""
