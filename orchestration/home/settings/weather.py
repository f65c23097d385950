"""`[weather]`: where wind and waves come from."""

from pydantic import Field, HttpUrl, SecretStr

from orchestration.home.settings.section import Section


class Weather(Section):
    fetch: bool = False
    """Ask Open-Meteo for the ERA5 values that no delivered file covers."""
    fetch_minutes: float = Field(default=10, gt=0)
    """How long one run may spend on that. The next run goes on where it stopped."""
    api_key: SecretStr | None = None
    """The key of a paid plan. With it, Open-Meteo's customer servers are asked."""
    archive_url: HttpUrl = HttpUrl("https://archive-api.open-meteo.com/v1/archive")
    """Where to ask for wind, such as your own Open-Meteo server."""
    marine_url: HttpUrl = HttpUrl("https://marine-api.open-meteo.com/v1/marine")
    """Where to ask for waves."""
