"""The traffic page and its API, from the champion of the traffic study."""

from datetime import datetime
from functools import lru_cache

import pandas as pd
from fastapi import APIRouter, Request, Response
from fastapi.responses import HTMLResponse

from modeling.bundles import Bundle
from modeling.traffic.grid import CELL
from orchestration.errors import InputError
from orchestration.home import Home
from orchestration.operations.versions import open_bundle
from orchestration.report.render import report_of
from orchestration.web.pages import page
from orchestration.web.served import Beside, edition_of

MOST_LINKS, MOST_CELLS = 3_000, 10_000
DOWNLOADS = {"alerts.geojson": "application/geo+json", "traffic.gexf": "application/gexf+xml"}


def router(home: Home) -> APIRouter:
    routes = APIRouter()
    opened = lru_cache(maxsize=1)(lambda folder, decisions: open_bundle(home.refreshed(), folder))

    def champion(request: Request) -> Bundle:
        bundle = opened(home.registry("traffic").find("champion"), len(home.raw.decisions.entries()))
        request.state.edition = edition_of(bundle)
        return bundle

    @routes.get("/traffic", include_in_schema=False)
    def traffic_page(request: Request, served: Beside) -> Response:
        bundle = champion(request) if home.registry("traffic").champion() else None
        downloads = [name for name in DOWNLOADS if bundle and name in bundle.files]
        return page("traffic.html", served, bundle=bundle, edition=bundle and edition_of(bundle), downloads=downloads)

    @routes.get("/traffic/report", include_in_schema=False)
    def report(request: Request) -> Response:
        return HTMLResponse(report_of(champion(request)))

    @routes.get("/api/traffic")
    def overview(request: Request) -> Response:
        """The periods, the busiest routes, and the ships on alert or with a predicted position."""
        bundle = champion(request)
        ships = {name: bundle.tables.get(name, pd.DataFrame()) for name in ("alerts", "predictions")}
        return _reply(periods=_periods(bundle), routes=_routes(bundle), **ships)

    @routes.get("/api/traffic/cells")
    def cells(request: Request, period: datetime) -> Response:
        """The busiest cells of the period that starts then: as observed, and as forecast."""
        start, tables = pd.to_datetime(period, utc=True).tz_localize(None), champion(request).tables
        both = {
            name: tables[name].query("period_start == @start", local_dict={"start": start})
            for name in ("cells", "forecast")
            if name in tables
        }
        names = tables.get("places", tables["cells"][:0]).filter([*CELL, "place"])
        return _reply(
            **{name: rows.nlargest(MOST_CELLS, "ships").merge(names, "left", on=CELL) for name, rows in both.items()}
        )

    @routes.get("/api/traffic/files/{name}")
    def download(request: Request, name: str) -> Response:
        """The alerts as GeoJSON, or the graph as GEXF."""
        if name not in DOWNLOADS or name not in champion(request).files:
            raise InputError(f"The traffic study has no file '{name}'.")
        return Response(champion(request).files[name], media_type=DOWNLOADS[name])

    return routes


def _periods(bundle: Bundle) -> pd.DataFrame:
    """Those with reports, then those that are only simulated."""
    periods = bundle.tables["periods"].assign(simulated=False)
    if "forecast" in bundle.tables:
        ahead = bundle.tables["forecast"].query("simulated").groupby("period_start", as_index=False)["ships"].sum()
        periods = pd.concat([periods, ahead.assign(simulated=True)]).drop_duplicates("period_start")
    return periods.sort_values("period_start")


def _routes(bundle: Bundle) -> pd.DataFrame:
    if "links" not in bundle.tables:
        return pd.DataFrame()
    places = bundle.tables["nodes"].set_index("node")[["latitude", "longitude"]]
    links = bundle.tables["links"].nlargest(MOST_LINKS, "weight")
    return links.join(places, on="source").join(places.add_prefix("to_"), on="target")


def _reply(**tables: pd.DataFrame) -> Response:
    members = (
        f'"{name}":{table.to_json(orient="records", date_format="iso", date_unit="s", double_precision=6)}'
        for name, table in tables.items()
    )
    return Response("{" + ",".join(members) + "}", media_type="application/json")
