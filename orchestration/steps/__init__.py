"""The work of a run, as plain functions of their own inputs and settings. `definitions` makes assets of them."""
