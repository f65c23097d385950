"""For tests that look into a home's build file."""

from orchestration.warehouse.database import Warehouse


def query(home, sql, params=()):
    return Warehouse(home).query(sql, params)
