"""`[nlp]`: how text is read."""

from orchestration.home.settings.section import Section


class Nlp(Section):
    model: str | None = None
    """A trained spaCy pipeline, by package name or folder (relative to the home). Unset, rules alone read the text."""
