"""The accident study: its variables, two-stage skeleton, text evidence and default expert file."""
