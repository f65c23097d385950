"""Questions put to a network or a published model: one function an analysis, each returning plain JSON data."""
