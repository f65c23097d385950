"""Keeps calls under the limits of Open-Meteo's free service, across runs."""

import time
from pathlib import Path

from orchestration.home.files import read_json, write_json

# Seconds: calls. Each location of a request counts as a call.
LIMITS = {60: 600, 3600: 5_000, 86_400: 10_000}


class Quota:
    """A ledger of the last day's calls, and how long this run may still spend on fetching."""

    def __init__(self, ledger: Path, seconds: float) -> None:
        self._ledger = ledger
        self._deadline = time.time() + seconds
        self._spent: list[tuple[float, int]] = read_json(ledger) if ledger.exists() else []

    def has_time(self) -> bool:
        return time.time() <= self._deadline

    def take(self, calls: int) -> bool:
        """Waits until the calls fit and books them. False, at once, if that would be after the deadline."""
        start = max(self._room_from(calls, window, limit) for window, limit in LIMITS.items())
        if start > self._deadline:
            return False
        time.sleep(max(0, start - time.time()))
        now = time.time()
        self._spent = [(at, count) for at, count in self._spent if at > now - max(LIMITS)] + [(now, calls)]
        write_json(self._ledger, self._spent)
        return True

    def count_last_as_one(self) -> None:
        """A request that is answered with an error costs one call, however many locations it had."""
        self._spent[-1] = (self._spent[-1][0], 1)
        write_json(self._ledger, self._spent)

    def _room_from(self, calls: int, window: int, limit: int) -> float:
        for at, count in reversed(self._spent):
            calls += count
            if calls >= limit:
                return max(time.time(), at + window + 1)
        return time.time()
