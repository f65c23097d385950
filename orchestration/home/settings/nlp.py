"""`[nlp]`: how text is read."""

from orchestration.home.settings.section import Section


class Nlp(Section):
    model: str | None = None
    """A trained spaCy pipeline, by name or folder."""
