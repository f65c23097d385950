"""Names, code versions and columns of assets."""

from collections.abc import Iterable, Mapping
from typing import Any

import dagster as dg

from orchestration.home import Home, product
from orchestration.home.files import digest
from orchestration.warehouse import dbt

DECLARATIONS = ("dbt_project/variables.toml", "dbt_project/seeds", "orchestration/home/variables.py")
"""The variables and vocabularies, which Python reads as well as SQL."""


def key_of(name: str) -> dg.AssetKey:
    """The asset of a table such as `fct_accidents` or `landing.ports`."""
    return dg.AssetKey(name.split("."))


def keys_of(*names: str) -> list[dg.AssetKey]:
    return list(map(key_of, names))


def code_version(*paths: str) -> str:
    """From an asset's own code. A new release counts too, since it may bring other libraries."""
    return digest([product.version(), product.code_hash(*paths)])


def table_specs(
    home: Home, tables: Iterable[str], *, deps: Iterable[dg.AssetKey], code: Iterable[str], group: str
) -> list[dg.AssetSpec]:
    """The tables that one step writes, as dbt declares them among its sources."""
    sources = {name: dbt.sources(home)[name] for name in tables}
    deps = list(deps)
    version = digest([code_version(*code), [source["columns"] for source in sources.values()]])
    return [
        dg.AssetSpec(
            key_of(name),
            deps=deps,
            description=source["description"].strip(),
            code_version=version,
            group_name=group,
            kinds={"python", "duckdb"},
            metadata={"dagster/column_schema": _schema(source["columns"])},
        )
        for name, source in sources.items()
    ]


def _schema(columns: Mapping[str, Any]) -> dg.TableSchema:
    return dg.TableSchema(
        [dg.TableColumn(name, each["data_type"], each["description"]) for name, each in columns.items()]
    )
