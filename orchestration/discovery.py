"""Finds commands, steps and demo data by where they lie, so that a new one needs no entry in a list."""

import pkgutil
from importlib import import_module
from types import ModuleType


def modules_of(package: str) -> list[ModuleType]:
    path = import_module(package).__path__
    names = [module.name for module in pkgutil.walk_packages(path, f"{package}.") if "._" not in module.name]
    return [import_module(name) for name in sorted(names)]
