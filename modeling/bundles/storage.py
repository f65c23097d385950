"""A bundle as a folder of JSON, Parquet and BIF, with a hash of each file in `bundle.json`."""

import json
from collections.abc import Callable, Iterator, Mapping
from dataclasses import asdict
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import orjson

from modeling.bundles.bundle import Bundle
from modeling.bundles.model import Model
from modeling.bundles.variable import Role, Variable
from modeling.errors import ModelError
from modeling.manifest import checked_manifest, write_manifest
from modeling.network import Network
from modeling.network.checking import table_shape
from modeling.plain import plain

_ALIAS_BYTES = 64


def write_bundle(folder: Path, bundle: Bundle) -> None:
    """Write into a new or empty folder. The manifest comes last, so half a bundle is no bundle."""
    if folder.exists() and (folder.is_file() or any(folder.iterdir())):
        raise ModelError(f"{folder} is not empty, and a bundle is never overwritten. Name a new folder.")
    folder.mkdir(parents=True, exist_ok=True)
    if bundle.model:
        (folder / "model.json").write_bytes(_model_json(bundle.model))
        bundle.model.network.write(folder / "network.bif", " ".join(bundle.notes))
    for name, document in bundle.documents.items():
        (folder / f"{name}.json").write_bytes(_json(document))
    for name, table in bundle.tables.items():
        table.to_parquet(folder / f"{name}.parquet", index=False)
    for name, content in bundle.files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    contents = {
        "study": bundle.study,
        "version": bundle.version,
        "notes": bundle.notes,
        "documents": list(bundle.documents),
        "tables": list(bundle.tables),
        "files": list(bundle.files),
    }
    write_manifest(folder, contents)


def read_bundle(path: Path | str) -> Bundle:
    """Open a bundle folder, an alias beside one, or a network file. Parts are parsed when first used."""
    path = _follow_alias(Path(path))
    if path.is_file():
        return Bundle("network", Model.of(Network.read(path)))
    manifest = checked_manifest(path)
    has_model = "model.json" in manifest["sha256"]
    return Bundle(
        study=manifest["study"],
        model=_read_model(orjson.loads((path / "model.json").read_bytes())) if has_model else None,
        documents=_Lazy(manifest["documents"], lambda name: json.loads((path / f"{name}.json").read_bytes())),
        tables=_Lazy(manifest["tables"], lambda name: _read_table(path / f"{name}.parquet")),
        files=_Lazy(manifest["files"], lambda name: (path / name).read_bytes()),
        notes=tuple(manifest["notes"]),
        version=manifest["version"],
        folder=path,
    )


class _Lazy(Mapping[str, Any]):
    def __init__(self, names: list[str], load: Callable[[str], Any]) -> None:
        self._names, self._load = names, cache(load)

    def __getitem__(self, name: str) -> Any:
        if name not in self._names:
            raise KeyError(name)
        return self._load(name)

    def __contains__(self, name: object) -> bool:
        return name in self._names

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)


def _follow_alias(path: Path) -> Path:
    if path.is_file() and not path.suffix and path.stat().st_size < _ALIAS_BYTES:
        return path.parent / path.read_text(errors="replace").strip()
    return path


def _model_json(model: Model) -> bytes:
    """A table is one list, in which its variable's state varies fastest. Nested lists take thrice as long to read."""
    nodes = {
        name: {"parents": model.network.parents[name], "table": table.ravel(), **asdict(model.variables[name])}
        for name, table in model.network.tables.items()
    }
    record = {"targets": model.targets, "absent": model.absent, "filled_by": model.filled_by, "nodes": nodes}
    return orjson.dumps(record, plain, orjson.OPT_SERIALIZE_NUMPY)


def _read_model(record: dict[str, Any]) -> Model:
    nodes = record["nodes"]
    states = {name: node["states"] for name, node in nodes.items()}
    parents = {name: node.pop("parents") for name, node in nodes.items()}
    shapes = {name: table_shape(states, name, parents[name]) for name in nodes}
    tables = {name: np.array(node.pop("table"), float).reshape(shapes[name]) for name, node in nodes.items()}
    variables = {name: _variable(name, node) for name, node in nodes.items()}
    network = Network(states, parents, tables)
    return Model(network, variables, tuple(record["targets"]), tuple(record["absent"]), record.get("filled_by", {}))


def _variable(name: str, node: dict[str, Any]) -> Variable:
    fields: dict[str, Any] = {key: tuple(value) if isinstance(value, list) else value for key, value in node.items()}
    if not fields.pop("intervenable", True):  # older versions kept no reason
        fields["why_not_set"] = "the network holds it only as a sign of something else, and cannot tell its effect"
    return Variable(**fields) if "role" in node else Variable(**fields, role=_role_in_format_1(name, node))


def _role_in_format_1(name: str, node: dict[str, Any]) -> Role:
    if node["group"] in ("outcome", "consequence") and name != "accident":
        return "event" if name in ("accident_type", "cause") else "consequence"
    if node["group"] and "cited" in node["states"]:
        return "response" if name == "sar_support" else "text"
    return "reporting" if node["group"] == "reporting" else "condition"


def _read_table(path: Path) -> Any:
    import pandas as pd

    return pd.read_parquet(path)


def _json(value: Any) -> bytes:
    return json.dumps(plain(value), indent=1, allow_nan=False).encode()
