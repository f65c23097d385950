"""The work of a run, as plain functions of a home. Dagster only wraps them."""
