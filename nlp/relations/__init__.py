"""Cause and effect in any English text; nothing here knows about ships."""
