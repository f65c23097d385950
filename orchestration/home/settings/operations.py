"""`[alerts]` and `[schedule]`: how the home is run. Neither shapes a model, so neither is stored in one."""

import logging

from pydantic import SecretStr, field_validator

from orchestration.home.settings.section import Section


class Alerts(Section):
    channels: tuple[SecretStr, ...] = ()
    """Apprise addresses that get each alert once."""

    @field_validator("channels")
    @classmethod
    def _are_addresses(cls, channels: tuple[SecretStr, ...]) -> tuple[SecretStr, ...]:
        """A mistyped channel must show now, not when the first alert is lost."""
        import apprise

        logging.getLogger("apprise").disabled = True  # its messages quote addresses, and those hold secrets
        for position, channel in enumerate(channels, start=1):
            if not apprise.Apprise(channel.get_secret_value()):
                raise ValueError(f"channel {position} is not an address that apprise knows")
        return channels


class Schedule(Section):
    cron: str = "0 3 1 * *"
    """When `highsea ui` retrains, in UTC."""
