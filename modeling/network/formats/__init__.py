"""Network files. Each format's module has `parse(bytes)`, `render(network, note)` and the names that it can hold."""

import re
from pathlib import Path
from types import ModuleType

from modeling.errors import ModelError
from modeling.network.definition import Definition
from modeling.network.formats import bif, hugin, xdsl, xmlbif
from modeling.network.formats.names import make_legal, restore

FORMATS = {".bif": bif, ".xdsl": xdsl, ".net": hugin, ".xml": xmlbif, ".bifxml": xmlbif, ".xmlbif": xmlbif}
MAX_FILE_BYTES = 2**27


def read_network(path: Path) -> Definition:
    form = _format(path)
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise ModelError(f"The file is over the limit of {MAX_FILE_BYTES >> 20} MiB for a network. Remove arcs.")
        content = path.read_bytes()
        return restore(form.parse(content), content)
    except OSError as error:
        raise ModelError(f"Cannot read {path}: {error.strerror}.") from None
    except ModelError as error:
        raise ModelError(f"{path}: {error}") from None


def write_network(network: Definition, path: Path, remark: str = "") -> list[str]:
    form = _format(path)
    legal, note, changes = make_legal(network, form.VARIABLE, form.STATE)
    remark = " ".join(re.sub(r"-{2,}|[{}]", " ", remark).split())  # These would end the comment, or join its names.
    text = form.render(legal, f"{note}. {remark}" if remark else note)
    try:
        path.write_text(text, encoding="utf-8", newline="\n")
    except OSError as error:
        raise ModelError(f"Cannot write {path}: {error.strerror}.") from None
    if form is xdsl and any(len(parents) > 1 for parents in network.parents.values()):
        changes.append("This file is for GeNIe. pyAgrum 3.3 misreads its order of parents: give it .bif or .net.")
    return changes


def _format(path: Path) -> ModuleType:
    if path.suffix.lower() not in FORMATS:
        raise ModelError(f"{path} is no known kind of network file. Use one of {', '.join(FORMATS)}.")
    return FORMATS[path.suffix.lower()]
