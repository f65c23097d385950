"""Fills a home with the files of every demo module."""

import tempfile
from pathlib import Path

from orchestration.demo.files import DemoFile
from orchestration.discovery import modules_of
from orchestration.errors import InputError
from orchestration.home import Home
from orchestration.home.files import write_atomically
from orchestration.operations import intake

SEED = 1


def fill(home: Home) -> None:
    if not all(delivery.synthetic for delivery in home.deliveries) or (home.user_files and not home.deliveries):
        raise InputError(f"{home.root} holds your own data, which the demo must not mix with. Name an empty --home.")
    with tempfile.TemporaryDirectory() as folder:
        for module in modules_of("orchestration.demo"):
            for file in module.write(Path(folder), SEED) if hasattr(module, "write") else []:
                _place(home, file)


def _place(home: Home, file: DemoFile) -> None:
    if file.kind != "home":
        intake.add(home, file.kind, [file.path], file.released, synthetic=True)
    elif not (target := home.user_file(file.path.name)).exists():
        write_atomically(target, file.path.read_bytes())
