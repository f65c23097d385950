"""Dagster's view of Highsea: thin assets over the steps, and the jobs, schedule and sensor that run them."""
