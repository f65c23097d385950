"""Alerts are written to the home first and then sent, once to each channel; what could not be sent is tried again."""

import shlex
from contextlib import suppress
from dataclasses import asdict, dataclass
from typing import Any

from orchestration.checks.finding import Finding, Level
from orchestration.errors import CheckFailed, InputError
from orchestration.home import SETTINGS_FILE, Home
from orchestration.home.files import digest, read_json, visible, write_json
from orchestration.home.journal import now
from orchestration.steps.deliveries.verdicts import Verdict
from orchestration.steps.inputs import fingerprint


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
    return Alert(digest([delivery.id, verdict.state]), "error" if is_quarantined else "warning", title, body)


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
    new = [alert for alert in alerts if not (home.alerts / f"{alert.key}.json").exists()]
    for alert in new:
        channels = _channels(home)
        unsent = ["unknown"] if channels is None else list(channels)
        write_json(home.alerts / f"{alert.key}.json", {**asdict(alert), "at": now(), "sent": [], "unsent": unsent})
    return new


def send(home: Home) -> list[str]:
    """Send what is unsent. Returns a line for each channel that failed, which names it by position only."""
    channels, failed = _channels(home) or {}, set()
    for path in visible(home.alerts):
        alert = read_json(path)
        if channels and set(alert["unsent"]) - channels.keys():  # an address was mended or replaced meanwhile
            alert["unsent"] = [key for key in channels if key not in alert["sent"]]
            write_json(path, alert)
        for key in [key for key in alert["unsent"] if key in channels and key not in failed]:
            if _notify(home, channels[key], alert):
                alert["unsent"].remove(key)
                alert["sent"].append(key)
                write_json(path, alert)
            else:
                failed.add(key)
    return [
        f"Channel {position} of alerts.channels did not take an alert; the next run tries again."
        for position, key in enumerate(channels, start=1)
        if key in failed
    ]


def raised(home: Home) -> list[dict[str, Any]]:
    """Every alert so far, the oldest first, and whether it still waits for a channel."""
    stored = sorted(map(read_json, visible(home.alerts)), key=lambda alert: (alert["at"], alert["title"]))
    shown = ("at", "level", "title", "body")
    return [{**{key: alert[key] for key in shown}, "waiting": bool(alert["unsent"])} for alert in stored]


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


def _notify(home: Home, address: str, alert: dict[str, Any]) -> bool:
    import apprise

    kind = apprise.NotifyType.FAILURE if alert["level"] == "error" else apprise.NotifyType.WARNING
    title, body = f"Highsea: {alert['title']}", f"{alert['body']}\nCommands take --home {shlex.quote(str(home.root))}"
    sent = apprise.Apprise(address).notify(body, title, kind, body_format=apprise.NotifyFormat.TEXT)
    return bool(sent)
