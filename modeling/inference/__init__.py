"""Exact inference on arrays. `engine.Engine` is the way in; the rest is its compiled kernel."""
