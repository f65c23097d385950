"""Which deliveries are used: those that are whole, pass their checks or were accepted, and were not withdrawn."""

from dataclasses import asdict, dataclass
from typing import Literal

from orchestration.checks.finding import Finding
from orchestration.checks.own_files import TABLES, suites_for
from orchestration.errors import CheckFailed, InputError
from orchestration.home import Home
from orchestration.home.files import digest, read_json, write_json
from orchestration.home.product import code_hash
from orchestration.home.raw import Delivery, is_whole
from orchestration.readers.reading import Reading

_ALWAYS_HASHED_BYTES = 100_000_000
_READABLE = "readable"


@dataclass(frozen=True)
class Verdict:
    delivery: Delivery
    findings: list[Finding] | None
    """None until it is checked."""

    @property
    def failed(self) -> list[Finding]:
        return [finding for finding in self.findings or [] if not finding.passed]

    @property
    def state(self) -> Literal["used", "accepted", "quarantined", "withdrawn", "unchecked"]:
        if self.delivery.decision == "withdraw":
            return "withdrawn"
        if self.delivery.decision == "accept" and _READABLE not in (finding.check for finding in self.failed):
            return "accepted"
        if self.findings is None:
            return "unchecked"
        return "quarantined" if any(finding.blocks for finding in self.findings) else "used"

    @property
    def is_used(self) -> bool:
        return self.state in ("used", "accepted")


def in_use(home: Home, kind: str | None = None) -> list[Delivery]:
    """The deliveries that feed the models, oldest release first."""
    return [verdict.delivery for verdict in judge(home) if verdict.is_used and kind in (None, verdict.delivery.kind)]


def judge(home: Home, *, check_new: bool = True) -> list[Verdict]:
    """Judge each delivery against the used ones of its source that come before it."""
    verdicts: list[Verdict] = []
    checker = _Checker(home)
    for delivery in home.deliveries:
        before = [
            other
            for other in (verdict.delivery for verdict in verdicts if verdict.is_used)
            if (other.kind, other.source) == (delivery.kind, delivery.source)
        ]
        is_wanted = check_new and delivery.decision != "withdraw"
        verdicts.append(Verdict(delivery, checker.findings(delivery, _compared(delivery, before), check_new=is_wanted)))
    return verdicts


def verify(home: Home) -> None:
    """Stop at stored files that are no longer what was delivered."""
    damaged = [each for each in home.deliveries if each.decision != "withdraw" and not _is_intact(home, each)]
    if damaged:
        names = "".join(f"\n  {delivery.path}" for delivery in damaged)
        raise CheckFailed(
            f"These stored files no longer match their hashes:{names}\nAdd the original again to repair one, or take "
            f"it out with `highsea withdraw {damaged[0].id}`."
        )


def find(home: Home, name: str) -> Delivery:
    """The delivery with this file name, or whose id starts so."""
    matches = [each for each in home.deliveries if each.name == name or (len(name) >= 4 and each.id.startswith(name))]
    if len(matches) > 1:
        choices = ", ".join(f"{each.id} (released {each.released})" for each in matches)
        raise InputError(f"'{name}' fits several deliveries: {choices}. Name one by its id.")
    if not matches:
        raise InputError(f"There is no delivery '{name}'. `highsea status` lists their ids and file names.")
    return matches[0]


def _is_intact(home: Home, delivery: Delivery) -> bool:
    status = delivery.path.stat() if delivery.path.is_file() else None
    if status is None or status.st_size <= _ALWAYS_HASHED_BYTES:
        return is_whole(delivery)
    # Years of AIS cannot be hashed in every run: a big file is hashed again when the file system saw it change.
    seal = home.cache("verified") / digest([delivery.id, status.st_size, status.st_mtime_ns, status.st_ctime_ns])
    if not seal.exists() and is_whole(delivery):
        seal.touch()
    return seal.exists()


def _compared(delivery: Delivery, before: list[Delivery]) -> list[Delivery]:
    """Accidents are judged by their whole history, other tables by the last release and the rest of their own."""
    if delivery.kind == "accidents":
        return before
    alike = [other for other in before if other.layout == delivery.layout]
    parts = [other for other in alike if other.order == delivery.order and delivery.kind in TABLES]
    return [*[other for other in alike if other.order < delivery.order][-1:], *parts]


class _Checker:
    """Runs the checks, once for each delivery and history."""

    def __init__(self, home: Home) -> None:
        self.home = home
        self.readings: dict[str, Reading] = {}

    def findings(self, delivery: Delivery, others: list[Delivery], *, check_new: bool) -> list[Finding] | None:
        code = code_hash("orchestration/readers", "orchestration/checks", "dbt_project/seeds")
        own = suites_for(self.home.user_files, delivery.kind)
        key = digest([[(each.id, each.order) for each in (delivery, *others)], own, code])
        path = self.home.cache("findings") / f"{key}.json"
        if check_new and not path.exists():
            with self.home.cache_lock("findings"):
                if not path.exists():
                    write_json(path, list(map(asdict, self._check(delivery, others))))
        return [Finding(**finding) for finding in read_json(path)] if path.exists() else None

    def _check(self, delivery: Delivery, others: list[Delivery]) -> list[Finding]:
        from orchestration.checks.delivery import check_delivery

        try:
            reading = self._reading(delivery)
        except InputError as error:  # an earlier Highsea took it in
            if not is_whole(delivery):
                raise
            return [Finding(_READABLE, False, "error", "a file that can be read", str(error), [], "Withdraw it.")]
        return check_delivery(delivery, reading, [(each, self._reading(each)) for each in others], self.home.user_files)

    def _reading(self, delivery: Delivery) -> Reading:
        from orchestration.steps.deliveries.readings import reading_of

        if delivery.id not in self.readings:
            self.readings[delivery.id] = reading_of(self.home, delivery)
        return self.readings[delivery.id]
