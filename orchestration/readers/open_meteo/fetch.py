"""Asks Open-Meteo for cell-days in batches and keeps each answer as it comes."""

from datetime import date, timedelta
from itertools import zip_longest
from pathlib import Path
from typing import Any

import httpx

from orchestration.readers.open_meteo.quota import Quota
from orchestration.readers.open_meteo.replies import CellDay, Service, hours_of, keep, request_parameters

BATCH = 50
TIMEOUT_SECONDS = 60
DAYS_BEHIND = 6
# An empty reply about a recent day may only mean that the archive is late, so it is not kept for good.
DAYS_UNTIL_SETTLED = 30
NO_DATA, OUT_OF_RANGE = "No data is available", "out of allowed range"


class Interrupted(Exception):
    """The service gives no more in this run; the message says why."""


class Fetcher:
    def __init__(self, service: Service, url: str, folder: Path, quota: Quota) -> None:
        self.service, self._url, self._folder, self._quota = service, url, folder, quota

    def fetch(self, asked: list[CellDay]) -> None:
        """One request. If a single location spoils it, the halves are asked for apart."""
        if not self._quota.take(len(asked)):
            raise Interrupted("this run's time or Open-Meteo's quota is used up")
        status, body = self._get(asked)
        reason = str(body.get("reason", "")) if isinstance(body, dict) else ""
        if status == httpx.codes.OK:
            self._keep(asked, body if isinstance(body, list) else [body])
        elif status != httpx.codes.BAD_REQUEST or not (NO_DATA in reason or OUT_OF_RANGE in reason):
            raise Interrupted(f"HTTP {status}. {reason}".strip())
        elif len(asked) > 1:
            self.fetch(asked[: len(asked) // 2])
            self.fetch(asked[len(asked) // 2 :])
        elif NO_DATA in reason and _settled(asked[0]):
            keep(self._folder, self.service, {asked[0]: None})

    def _get(self, asked: list[CellDay]) -> tuple[int, Any]:
        try:
            response = httpx.get(self._url, params=request_parameters(self.service, asked), timeout=TIMEOUT_SECONDS)
        except httpx.HTTPError as error:
            raise Interrupted(f"no answer ({type(error).__name__})") from error
        try:
            return response.status_code, response.json()
        except ValueError as error:
            raise Interrupted(f"HTTP {response.status_code} with a reply that is not JSON") from error

    def _keep(self, asked: list[CellDay], replies: list[dict[str, Any]]) -> None:
        if len(replies) != len(asked):
            raise Interrupted(f"{len(replies)} replies for {len(asked)} locations")
        try:
            final: dict[CellDay, dict[str, Any] | None] = {
                cell: reply
                for cell, reply in zip(asked, replies, strict=True)
                if None not in hours_of(self.service, cell, reply) or _settled(cell)
            }
        except ValueError as error:
            raise Interrupted(str(error)) from error
        keep(self._folder, self.service, final)


def fetch_in_turn(work: dict[Fetcher, set[CellDay]]) -> list[str]:
    """Lets the services take turns, so that a short run gets both wind and waves. Returns why any of them stopped."""
    stopped: dict[Fetcher, str] = {}
    for turn in zip_longest(*map(_batches, work.values())):
        for fetcher, batch in zip(work, turn, strict=True):
            if batch and fetcher not in stopped:
                try:
                    fetcher.fetch(batch)
                except Interrupted as reason:
                    stopped[fetcher] = f"{fetcher.service.name}: {reason}"
    return list(stopped.values())


def _batches(wanted: set[CellDay]) -> list[list[CellDay]]:
    """The days that the archive can have by now, newest first, since recent accidents matter most to the model."""
    ready = sorted((cell for cell in wanted if cell.day <= _days_ago(DAYS_BEHIND)), reverse=True)
    return [ready[start : start + BATCH] for start in range(0, len(ready), BATCH)]


def _settled(cell: CellDay) -> bool:
    return cell.day <= _days_ago(DAYS_UNTIL_SETTLED)


def _days_ago(days: int) -> str:
    return (date.today() - timedelta(days=days)).isoformat()
