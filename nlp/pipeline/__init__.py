"""The spaCy pipeline, and its findings as plain data."""
