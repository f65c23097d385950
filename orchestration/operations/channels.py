"""Hands one message to one apprise address, cut to the size that the service takes."""

from typing import Any, cast

CUT = "… `highsea alerts` shows all of it."
_MARKUP = 50  # room for what a service puts between the title and the body


def notify(address: str, title: str, lines: list[str], *, is_error: bool, most: int | None = None) -> bool:
    """Whether the channel took it. `most` is a limit in characters below the service's own."""
    import apprise

    service = cast(Any, apprise.Apprise.instantiate(address))
    limit = most
    if service.overflow_mode == apprise.OverflowMode.UPSTREAM:  # else the address itself says what to do
        service.overflow_mode = apprise.OverflowMode.TRUNCATE
        limit = most or service.body_maxlen
    body = _fitted(lines, limit - len(title) - _MARKUP) if limit else "\n".join(lines)
    kind = apprise.NotifyType.FAILURE if is_error else apprise.NotifyType.WARNING
    return bool(apprise.Apprise(service).notify(body, title, kind, body_format=apprise.NotifyFormat.TEXT))


def _fitted(lines: list[str], room: int) -> str:
    """Cuts out of the middle, since an alert begins with its cause and its last two lines say what to do."""
    whole = "\n".join(lines)
    if len(whole) <= room:
        return whole
    ending = "\n".join([CUT, *lines[-2:]])
    if len(ending) > room * 2 / 3:
        ending = CUT
    return whole[: max(room - len(ending), 0)] + ending
