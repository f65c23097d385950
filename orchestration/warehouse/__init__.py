"""The DuckDB build file, and dbt run on it."""
