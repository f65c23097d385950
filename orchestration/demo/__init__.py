"""Synthetic deliveries in the real formats. Each module here with a `write` adds its files to the demo."""
