"""Highsea in Dagster: a module of assets for each study, and the jobs, schedule and sensors that run them."""

import warnings

import dagster as dg

warnings.simplefilter("ignore", dg.BetaWarning)  # they are for us, who pin Dagster, not for users
