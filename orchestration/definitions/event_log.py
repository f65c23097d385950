"""Dagster's SQLite event log, with its connections kept open.

The stock one opens a new engine for every event, which took a tenth of a whole run. The files are the same.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import Any

import sqlalchemy
from dagster._core.storage.event_log import SqliteEventLogStorage


class OpenEventLog(SqliteEventLogStorage):
    @classmethod
    def from_config_value(cls, inst_data: Any, config_value: Any) -> "OpenEventLog":
        return cls(inst_data=inst_data, **config_value)

    @cached_property
    def _engines(self) -> dict[str, sqlalchemy.Engine]:
        return {}

    @contextmanager
    def _connect(self, shard: str) -> Iterator[sqlalchemy.Connection]:
        if shard not in self._engines:
            with super()._connect(shard):  # makes the tables
                self._engines[shard] = sqlalchemy.create_engine(self.conn_string_for_shard(shard))
        with self._engines[shard].begin() as connection:
            connection.exec_driver_sql("pragma synchronous = normal")
            yield connection

    def dispose(self) -> None:
        for engine in self._engines.values():
            engine.dispose()
        super().dispose()
