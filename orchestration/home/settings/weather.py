"""`[weather]`: where wind and waves come from."""

from orchestration.home.settings.section import Section


class Weather(Section):
    fetch: bool = False
    """Ask Open-Meteo for the ERA5 values that no delivered file covers."""
