"""`[alerts]` and `[schedule]`: how the home is run. Neither shapes a model, so neither is stored in one."""

from pydantic import SecretStr

from orchestration.home.settings.section import Section


class Alerts(Section):
    channels: tuple[SecretStr, ...] = ()
    """Apprise addresses that get each alert once."""


class Schedule(Section):
    cron: str = "0 3 1 * *"
    """When `highsea ui` retrains, in UTC."""
