"""Alerts are written to the home first and then sent, once to each channel; what could not be sent is tried again."""

import shlex
from contextlib import suppress
from dataclasses import asdict, dataclass
from datetime import date
from pathlib import Path
from typing import Any

from orchestration.checks.finding import Finding, Level
from orchestration.checks.own_files import FOLDER as OWN_SUITES
from orchestration.errors import CheckFailed, InputError
from orchestration.home import SETTINGS_FILE, Home
from orchestration.home.files import digest, read_json, visible, write_json
from orchestration.home.journal import now
from orchestration.operations.channels import notify
from orchestration.steps.deliveries.verdicts import Verdict
from orchestration.steps.inputs import fingerprint

_REFUSALS_A_TURN = 5  # after so many in a row a channel is taken to be down, and each more try may cost a time-out
_SHORT = 500  # characters


@dataclass(frozen=True)
class Alert:
    key: str
    """The same for the same trouble, however many runs meet it."""
    level: Level
    title: str
    body: str


def delivery_alert(verdict: Verdict) -> Alert:
    delivery, is_quarantined = verdict.delivery, verdict.state == "quarantined"
    named = f"{delivery.name} ({delivery.id}, released {delivery.released})"
    title = f"Quarantined: {named}" if is_quarantined else f"Warning on {named}"
    body = "\n".join([*map(describe, verdict.failed), remedy(delivery.id, verdict.state)])
    # A suite of the user's may come after the delivery, and what it finds is news.
    own = [finding.expected for finding in verdict.failed if finding.check.startswith(OWN_SUITES)]
    return Alert(digest([delivery.id, verdict.state, *own]), "error" if is_quarantined else "warning", title, body)


def training_alert(warning: Finding) -> Alert:
    """Its counts change with every release, so it is news again only for other rows, or another check of the user's."""
    own = warning.expected if warning.check.startswith(OWN_SUITES) else None
    key = digest(["training", warning.check, own, warning.examples])
    return Alert(key, "warning", "Warning on the training table", f"{describe(warning)}\nThe training goes on.")


def weather_alert(faults: list[str]) -> Alert:
    """A fault that lasts is told again each month."""
    advice = f"The run goes on without it, and the next tries again. If it lasts, check [weather] in {SETTINGS_FILE}."
    key = digest([f"{date.today():%Y-%m}", faults])
    return Alert(key, "warning", "Weather could not be fetched", "\n".join([*faults, advice]))


def remedy(delivery_id: str, state: str) -> str:
    if state != "quarantined":
        return f"It is used. To take it out: `highsea withdraw {delivery_id}`."
    return (
        f"It is kept but not used; the other deliveries go on. If it is faulty, `highsea withdraw {delivery_id}` and "
        f'add a mended file. If it is right as it is, `highsea accept {delivery_id} --reason "..."`.'
    )


def describe(finding: Finding) -> str:
    lines = [f"Expected: {finding.expected}", f"Found: {finding.observed}"]
    lines += [f"Example: {example}" for example in finding.examples]
    lines += [f"What to do: {finding.advice}"] if finding.advice else []
    return "\n  ".join([f"{finding.check} ({finding.level})", *lines])


def failure_alert(home: Home, step: str, message: str) -> Alert:
    """The same failure is news again once the inputs have changed."""
    state = None
    with suppress(InputError, CheckFailed, OSError):  # unreadable inputs may be the very failure
        state = fingerprint(home)
    return Alert(digest([state, step, message]), "error", f"Failed: {step}", message)


def record(home: Home, alerts: list[Alert]) -> list[Alert]:
    """Keep the alerts that were not raised before, and return them."""
    known = _stored(home)
    new = list({alert.key: alert for alert in alerts if alert.key not in known}.values())
    for alert in new:
        channels = _channels(home)
        unsent = ["unknown"] if channels is None else list(channels)
        _save(home, {**asdict(alert), "at": now(), "sent": [], "unsent": unsent})
    return new


def send(home: Home) -> list[str]:
    """Send what is unsent. Returns a line for each channel that failed, which names it by position only."""
    channels = _channels(home) or {}
    stored = [read_json(path) for path in _stored(home).values() if path.parent == home.alerts]
    for alert in stored:
        if channels and set(alert["unsent"]) - channels.keys():  # an address was mended or replaced meanwhile
            alert["unsent"] = [key for key in channels if key not in alert["sent"]]
            _save(home, alert)
        elif not alert["unsent"]:  # a crash came between its two copies
            _save(home, alert)
    return [
        f"Channel {position} of alerts.channels did not take an alert; the next run tries again."
        for position, (key, address) in enumerate(channels.items(), start=1)
        if not _send_to(home, key, address, stored)
    ]


def _send_to(home: Home, key: str, address: str, stored: list[dict[str, Any]]) -> bool:
    """Whether the channel took all that waits for it. What it has refused goes last, so that it holds up no other."""
    waiting = [alert for alert in stored if key in alert["unsent"]]
    refused_in_a_row = 0
    for alert in sorted(waiting, key=lambda alert: (alert.get("refusals", 0), alert["at"])):
        # A relay may take less than its service is known to, so a second refusal is followed by a short form.
        if _notify(home, address, alert) or (alert.get("refusals") and _notify(home, address, alert, _SHORT)):
            alert["unsent"].remove(key)
            alert["sent"].append(key)
            refused_in_a_row = 0
        else:
            alert["refusals"] = alert.get("refusals", 0) + 1
            refused_in_a_row += 1
        _save(home, alert)
        if refused_in_a_row == _REFUSALS_A_TURN:
            break
    return not any(key in alert["unsent"] for alert in waiting)


def raised(home: Home) -> list[dict[str, Any]]:
    """Every alert so far, the oldest first, and whether it still waits for a channel."""
    stored = sorted(map(read_json, _stored(home).values()), key=lambda alert: (alert["at"], alert["title"]))
    shown = ("at", "level", "title", "body")
    return [{**{key: alert[key] for key in shown}, "waiting": bool(alert["unsent"])} for alert in stored]


def body_of(home: Home, key: str) -> str:
    path = _stored(home).get(key)
    return read_json(path)["body"] if path else "Its alert is no longer kept."


def _stored(home: Home) -> dict[str, Path]:
    return {path.stem: path for folder in (home.alerts, home.raw.alerts) for path in visible(folder)}


def _save(home: Home, alert: dict[str, Any]) -> None:
    """One that every channel has is kept in `raw/` too, so that a home restored from a backup does not repeat it."""
    for folder in [home.alerts] if alert["unsent"] else [home.alerts, home.raw.alerts]:
        write_json(home.made(folder) / f"{alert['key']}.json", alert)


def send_test(home: Home) -> list[bool]:
    """Whether each channel took a test message, which is not recorded."""
    if not (channels := home.settings.alerts.channels):
        raise InputError(
            f'No channel is set. Put channels = ["ADDRESS"] under [alerts] in {home.root / SETTINGS_FILE}.'
        )
    test = asdict(Alert("", "warning", "A test", "Alerts will arrive here. Nothing is wrong."))
    return [_notify(home, channel.get_secret_value(), test) for channel in channels]


def _channels(home: Home) -> dict[str, str] | None:
    """The addresses by their hashes, or None if they cannot be read. A fault in another section does not hide them."""
    from orchestration.home.settings import read_settings

    try:
        channels = () if home.offline else read_settings(home.root / SETTINGS_FILE, only="alerts").alerts.channels
    except InputError:
        return None
    return {digest(channel.get_secret_value()): channel.get_secret_value() for channel in channels}


def _notify(home: Home, address: str, alert: dict[str, Any], most: int | None = None) -> bool:
    lines = [*alert["body"].splitlines(), f"Commands take --home {shlex.quote(str(home.root))}"]
    return notify(address, f"Highsea: {alert['title']}", lines, is_error=alert["level"] == "error", most=most)
