"""Hands one message to one apprise address, cut to the size that the service takes."""

from typing import Any, cast

CUT = "… `highsea alerts` shows all of it."
_MARKUP = 50  # room for what a service puts between the title and the body


def notify(address: str, title: str, lines: list[str], *, is_error: bool, most: int | None = None) -> bool:
    """Whether the channel took it. `most` is a limit in characters below the service's own."""
    import apprise
    from apprise.conversion import convert_between

    service = cast(Any, apprise.Apprise.instantiate(address))
    limit = most
    if service.overflow_mode == apprise.OverflowMode.UPSTREAM:  # else the address itself says what to do
        service.overflow_mode = apprise.OverflowMode.TRUNCATE
        limit = most or service.body_maxlen
    body, text = "\n".join(lines), apprise.NotifyFormat.TEXT
    if limit:
        room = length = limit - len(title) - _MARKUP
        body = _fitted(lines, length)
        # Some services get it as HTML, which is longer.
        while length > 0 and len(convert_between(text, service.resolve_format(text), body)) > room:
            length = length * 9 // 10
            body = _fitted(lines, length)
    kind = apprise.NotifyType.FAILURE if is_error else apprise.NotifyType.WARNING
    return bool(apprise.Apprise(service).notify(body, title, kind, body_format=text))


def _fitted(lines: list[str], room: int) -> str:
    """Cuts out of the middle, since an alert begins with its cause and its last two lines say what to do."""
    whole = "\n".join(lines)
    if len(whole) <= room:
        return whole
    ending = "\n".join([CUT, *lines[-2:]])
    if len(ending) > room * 2 / 3:
        ending = CUT
    return whole[: max(room - len(ending), 0)] + ending
