"""`[training]`: what the accident model learns from."""

from orchestration.home.settings.section import Section


class Training(Section):
    since: int = 2011
    """The first year of accidents to learn from."""
