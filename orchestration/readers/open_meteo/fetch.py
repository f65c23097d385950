"""Asks Open-Meteo for cell-days in batches and keeps each answer as it comes."""

import logging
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
USED_UP = "this run's time or Open-Meteo's quota is used up"
FREE_HOSTS = ("archive-api.open-meteo.com", "marine-api.open-meteo.com")


class Interrupted(Exception):
    """The service gives no more in this run; the message says why."""


def address(url: str, key: str | None) -> httpx.URL:
    """Where to ask. Open-Meteo takes a key only at its customer hosts."""
    keyed = httpx.URL(url).copy_merge_params({"apikey": key} if key else {})
    is_paid = "apikey" in keyed.params and keyed.host in FREE_HOSTS
    return keyed.copy_with(host=f"customer-{keyed.host}") if is_paid else keyed


class Fetcher:
    def __init__(self, service: Service, url: httpx.URL, client: httpx.Client, folder: Path, quota: Quota) -> None:
        self.service, self._url, self._client, self._folder, self._quota = service, url, client, folder, quota
        self._is_free = url.host in FREE_HOSTS
        logging.getLogger("httpx").setLevel(logging.WARNING)  # it logs each address, and that may hold a key

    def fetch(self, asked: list[CellDay]) -> None:
        """One request. One land cell spoils it; each location is then asked for alone, which costs no more calls."""
        if not (self._quota.take(len(asked)) if self._is_free else self._quota.has_time()):
            raise Interrupted(USED_UP)
        status, body = self._get(asked)
        if status == httpx.codes.OK:
            self._keep(asked, body if isinstance(body, list) else [body])
            return
        if self._is_free:
            self._quota.count_last_as_one()
        reason = str(body.get("reason", "")) if isinstance(body, dict) else ""
        if status != httpx.codes.BAD_REQUEST or not (NO_DATA in reason or OUT_OF_RANGE in reason):
            key = self._url.params.get("apikey")
            raise Interrupted(f"HTTP {status}. {reason.replace(key, '***') if key else reason}".strip())
        if len(asked) > 1:
            for cell in asked:
                self.fetch([cell])
        elif NO_DATA in reason and _settled(asked[0]):
            keep(self._folder, self.service, {asked[0]: None})

    def _get(self, asked: list[CellDay]) -> tuple[int, Any]:
        url = self._url.copy_merge_params(request_parameters(self.service, asked))
        try:
            response = self._client.get(url, timeout=TIMEOUT_SECONDS)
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
