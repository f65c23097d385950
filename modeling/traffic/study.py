"""The whole traffic study, from the features of cells and the tracks of ships to a bundle."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from modeling.bundles import Bundle, plain
from modeling.errors import ModelError
from modeling.traffic.accident_probability import accident_probability
from modeling.traffic.findings import alert_reason, findings
from modeling.traffic.forecast import forecast
from modeling.traffic.graph import traffic_graph
from modeling.traffic.grid import CELL, KEY, Grid
from modeling.traffic.levels import danger_levels
from modeling.traffic.panel import Panel, build_panel
from modeling.traffic.places import name_places, rank_places
from modeling.traffic.report import describe
from modeling.traffic.routes import usual_routes
from modeling.traffic.waters import IsOpenWater

FORECAST_VARIABLES = ["level", "ships", "ships_under_way"]


@dataclass(frozen=True)
class TrafficData:
    features: pd.DataFrame
    """The rows of `fct_traffic`."""
    coverage: pd.DataFrame
    tracks: pd.DataFrame
    names: pd.Series
    """Ships' names by MMSI."""
    ports: pd.DataFrame
    totals: dict[str, Any]
    """Counts of the whole intake, which open the summary."""
    description: str
    """What the files for other programs say of the data, such as that it is synthetic."""
    is_open_water: IsOpenWater


def study_traffic(data: TrafficData, grid: Grid, levels: int = 6, alert_percentile: float = 90) -> Bundle:
    """Each part is fitted if the data allows; the summary's `not_fitted` says why another was not."""
    cells = data.features.sort_values(KEY, ignore_index=True)
    tracks = data.tracks.sort_values(["mmsi", "reported_at"], ignore_index=True)
    summary = data.totals | {"grid": vars(grid), "cells": cells.groupby(CELL).ngroups, "cell_periods": len(cells)}
    summary |= {"modelled_from": str(cells["period_start"].min().date()), "not_fitted": {}}
    summary["tracks_from"] = str(tracks["reported_at"].min().date())
    documents: dict[str, Any] = {}
    tables: dict[str, pd.DataFrame] = {}
    files: dict[str, bytes] = {}

    @contextmanager
    def part(name: str) -> Iterator[None]:
        summary[name] = None
        try:
            with threadpool_limits(1):  # sums over threads differ in their last digits from run to run
                yield
        except ModelError as error:
            summary["not_fitted"][name] = str(error)

    with part("levels"):
        cells["level"], summary["levels"] = danger_levels(cells, levels)
    tables["places"] = rank_places(cells, data.ports, grid)
    variables = [name for name in FORECAST_VARIABLES if name in cells]
    panel = build_panel(cells, data.coverage, grid, variables)
    tables["periods"] = _periods(cells, panel)
    with part("forecast"):
        result = forecast(panel.values, grid.neighbours(panel.cells), grid.season, variables)
        summary["forecast"], documents["gaussian_network"] = result.report, result.network
        tables["forecast"] = _forecast_table(panel, result.held_out, result.paths, variables, grid)
    with part("accident_probability"):
        model = accident_probability(cells, alert_percentile)
        summary["accident_probability"] = model.report
        cells = cells.assign(accident_probability=model.probability, alert=model.alert)
    with part("routes"):
        routes = usual_routes(tracks, data.is_open_water)
        summary["routes"] = routes.report
        for name, table in {"alerts": routes.alerts, "predictions": routes.predictions}.items():
            tables[name] = _describe_ships(table, data.names, cells, grid)
        alerts = tables["alerts"]
        alerts["place"], alerts["reason"] = (
            name_places(alerts, data.ports),
            [*map(alert_reason, alerts.to_dict("records"))],
        )
        files["alerts.geojson"] = json.dumps(_geojson(alerts, data.description)).encode()
    with part("graph"):
        graph = traffic_graph(tracks, data.ports, grid, data.description)
        summary["graph"], files["traffic.gexf"] = graph.report, graph.gexf
        tables |= {"nodes": graph.nodes, "links": graph.links}
    summary, tables = plain(summary), {"cells": cells, **tables}
    documents |= {"summary": summary, "report": describe(summary, findings(summary, tables))}
    return Bundle("traffic", None, documents, tables, files)


def _periods(cells: pd.DataFrame, panel: Panel) -> pd.DataFrame:
    """One row a period with any report. Ships are summed over cells, so one that crosses three counts three times."""
    totals = cells.groupby("period_start")[["ships", "ships_stopped", "ships_under_way", "encounters"]].sum()
    observed = panel.periods[~np.isnan(panel.values).all(axis=(1, 2))]
    return totals.assign(observed=totals.index.isin(observed)).reset_index()


def _forecast_table(
    panel: Panel, held_out: np.ndarray, paths: np.ndarray, variables: list[str], grid: Grid
) -> pd.DataFrame:
    """The forecasts of the later periods, then the simulated season with its 80% range."""

    def frame(periods: pd.DatetimeIndex, measures: dict[str, np.ndarray]) -> pd.DataFrame:
        period, cell = np.nonzero(~np.isnan(measures[""][:, :, 0]))
        columns = {
            name + suffix: values[period, cell, index]
            for suffix, values in measures.items()
            for index, name in enumerate(variables)
        }
        for suffix in measures:  # the network does not know that one count is a part of the other
            columns[f"ships_under_way{suffix}"] = np.minimum(
                columns[f"ships_under_way{suffix}"], columns[f"ships{suffix}"]
            )
            if "level" in variables:  # the network knows an empty cell as level 0; it is no worse than the lowest
                columns[f"level{suffix}"] = columns[f"level{suffix}"].clip(1)
        return panel.cells[cell].to_frame(index=False).assign(period_start=periods[period], **columns)

    ahead = pd.date_range(panel.periods[-1] + grid.period, periods=grid.season, freq=grid.period)
    low, high = np.percentile(paths, [10, 90], axis=0)
    future = frame(ahead, {"": paths.mean(axis=0), "_low": low, "_high": high})
    past = frame(panel.periods, {"": held_out})
    return pd.concat([past.assign(simulated=False), future.assign(simulated=True)], ignore_index=True)


def _describe_ships(ships: pd.DataFrame, names: pd.Series, cells: pd.DataFrame, grid: Grid) -> pd.DataFrame:
    """Add each ship's name, and what the study says of the cell that it is in."""
    said = cells[[*KEY, *(name for name in ("level", "accident_probability") if name in cells)]]
    ships = ships.assign(name=ships["mmsi"].map(names), period_start=ships["reported_at"].dt.floor(grid.period))
    return ships.merge(said, how="left", on=KEY)


def _geojson(alerts: pd.DataFrame, description: str) -> dict[str, Any]:
    """A point where each ship is expected, with `radius_miles` around it."""
    return {
        "type": "FeatureCollection",
        "description": description,
        "features": [
            {
                "type": "Feature",
                "geometry": {"type": "Point", "coordinates": [row["predicted_longitude"], row["predicted_latitude"]]},
                "properties": row,
            }
            for row in json.loads(alerts.drop(columns=KEY).to_json(orient="records", date_format="iso", date_unit="s"))
        ],
    }
