"""Files in, rows out: one module a format."""
