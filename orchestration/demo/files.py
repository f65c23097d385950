"""What a demo module hands over."""

from datetime import date
from pathlib import Path
from typing import NamedTuple


class DemoFile(NamedTuple):
    kind: str
    """A kind of delivery, or `home` for one of the user's own files."""
    path: Path
    released: date | None = None
