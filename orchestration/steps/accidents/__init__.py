"""The steps of the accident study, beside its dbt models."""
