"""dbt, in this process: parsed once, and writing only into the home."""

import os
from collections.abc import Sequence
from typing import Any

from orchestration.errors import CheckFailed, InputError
from orchestration.home import Home
from orchestration.home.files import read_json
from orchestration.home.product import DBT_PROJECT

_parsed: dict[str, Any] = {}  # the same for every home, as all build files have one name


def manifest(home: Home) -> dict[str, Any]:
    """The project as dbt describes it in `manifest.json`."""
    if not _parsed:
        with home.cache_lock("dbt"):  # Dagster's processes start side by side
            outcome = invoke(home, "parse")
            _parsed.update(objects=outcome, document=read_json(home.cache("dbt") / "manifest.json"))
    return _parsed["document"]


def sources(home: Home) -> dict[str, dict[str, Any]]:
    """The declaration of each table that Python writes, by `schema.table`."""
    return {f"{source['source_name']}.{source['name']}": source for source in manifest(home)["sources"].values()}


def build(home: Home, select: str | Sequence[str]) -> list[Any]:
    """Build and test the selected models and seeds, and return dbt's result for each node."""
    manifest(home)
    names = [select] if isinstance(select, str) else sorted(select)
    options = ["--exclude-resource-type", "unit_test", "--indirect-selection", "buildable", "--no-write-json"]
    return list(invoke(home, "build", "--full-refresh", *options, "--select", *names))


def problems(results: Sequence[Any]) -> list[str]:
    return [f"{result.node.name}: {result.message}" for result in results if result.status in ("error", "fail")]


def invoke(home: Home, *arguments: str) -> Any:
    if {"#", "?"} & set(str(home.root)):  # dbt-duckdb reads the path as a URL
        raise InputError(f"dbt cannot work in {home.root}, since the path has a # or a ?. Rename or move the home.")
    # They are meant for the user's own project: DBT_TARGET would stop ours, and DBT_EMPTY would empty every table.
    for name in [name for name in os.environ if name.startswith("DBT_")]:
        del os.environ[name]
    os.environ.update(HIGHSEA_BUILD_FILE=str(home.build_file), DO_NOT_TRACK="1")
    from dbt.adapters.duckdb.connections import DuckDBConnectionManager
    from dbt.cli.main import dbtRunner

    home.build.mkdir(parents=True, exist_ok=True)
    target = str(home.cache("dbt"))
    folders = ["--project-dir", str(DBT_PROJECT), "--profiles-dir", str(DBT_PROJECT)]
    quiet = ["--target-path", target, "--log-path", target, "--log-level", "none", "--log-level-file", "none"]
    # Compiling marks a model as holding its ephemeral parents' SQL, which a second invocation would then leave out.
    for node in _parsed["objects"].nodes.values() if _parsed else ():
        if getattr(node, "compiled", False):
            node.compiled, node.extra_ctes_injected, node.extra_ctes = False, False, []
    try:
        outcome = dbtRunner(manifest=_parsed.get("objects")).invoke([*arguments, *folders, *quiet])
    finally:
        DuckDBConnectionManager.close_all_connections()  # dbt would keep the file locked until the process ends
    if isinstance(outcome.exception, Exception) and not isinstance(outcome.exception, OSError):
        raise CheckFailed(f"dbt {arguments[0]} failed: {outcome.exception}") from outcome.exception
    if outcome.exception:  # a full disk, or an interruption
        raise outcome.exception
    return outcome.result
