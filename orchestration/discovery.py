"""Finds commands, steps and demo data by where they lie, so that a new one needs no entry in a list."""

import pkgutil
from importlib import import_module
from types import ModuleType


def modules_of(package: str) -> list[ModuleType]:
    path = import_module(package).__path__
    names = [module.name for module in pkgutil.iter_modules(path) if not module.name.startswith("_")]
    return [import_module(f"{package}.{name}") for name in sorted(names)]
