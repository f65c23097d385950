"""From a figure to the accidents behind it: their list and map, the similar ones, and a page for each."""

import re
from collections.abc import Sequence
from datetime import date
from typing import Annotated, Any, Literal

import numpy as np
import pandas as pd
from fastapi import APIRouter, Depends, Query, Response
from fastapi.responses import JSONResponse
from markupsafe import Markup, escape

from modeling.analysis.answer import matching_rows
from modeling.analysis.findings import allowed_states, parse_findings
from modeling.analysis.wording import Words
from modeling.bundles import plain
from orchestration.errors import InputError
from orchestration.readers.tables import to_csv
from orchestration.report import maps
from orchestration.tools.casebook import Search, accident_file, find_accidents
from orchestration.tools.similar import similar_accidents
from orchestration.web.api import Reply
from orchestration.web.pages import page
from orchestration.web.served import Asked, Current, Degrees, Texts

MOST_ROWS, MOST_SIMILAR = 1000, 100
LISTED = (
    "accident_id",
    "occurred_on",
    "reference",
    "ship_name",
    "ship_type",
    "flag",
    "waters",
    "accident_type",
    "severity",
    "deaths",
)
MAP_DEGREES = 12

routes = APIRouter()


class Selection:
    """The rows that a request selects: of the training table or, with `scope=all`, of the whole warehouse."""

    def __init__(
        self,
        served: Current,
        question: Asked,
        since: date | None = None,
        until: date | None = None,
        words: str = "",
        scope: Literal["training", "all"] = "training",
    ) -> None:
        self.served, self.question, self.search = served, question, Search(question, words, since, until)
        self.is_whole = scope == "all" or bool(words.strip())
        if self.is_whole and not served.has_casebook:
            raise InputError("Only the accident model of a home with a warehouse can search all its accidents.")

    def rows(self, columns: Sequence[str] | None = None) -> pd.DataFrame:
        if self.is_whole:
            return find_accidents(self.served.home, self.search, columns)
        return matching_rows(self.question, self.search.since, self.search.until)


Selected = Annotated[Selection, Depends()]


@routes.get("/api/matches")
def matches(
    selection: Selected,
    offset: Annotated[int, Query(ge=0)] = 0,
    limit: Annotated[int, Query(ge=0, le=MOST_ROWS)] = 50,
) -> Response:
    """The number of matching rows, a page of them with the latest first, and their dots for a map."""
    question = selection.question
    rows = selection.rows([*LISTED, "latitude", "longitude", question.target, *question.conditions])
    found = rows.filter([question.target])
    if question.model.variables[question.target].edges or question.model.variables[question.target].groups:
        found = question.model.encode(found)
    marked = found.eq(question.state).any(axis=1).to_numpy(bool)
    shown = rows.iloc[offset : offset + limit].astype(object)
    records = shown.where(shown.notna(), None).to_dict("records")
    return JSONResponse(
        plain({"count": len(rows), "state": question.state, "rows": records, "dots": maps.dots(rows, marked)})
    )


@routes.get("/api/matches/nearest")
def nearest(selection: Selected, longitude: Degrees, latitude: Degrees) -> Response:
    """The matching accident nearest to a point on the map."""
    rows = selection.rows(["accident_id", "longitude", "latitude"]).filter(["accident_id", "longitude", "latitude"])
    if rows.shape[1] < 3 or (placed := rows.dropna()).empty:
        return JSONResponse(None)
    degrees = np.hypot(placed["longitude"] - longitude, placed["latitude"] - latitude).to_numpy(float)
    return JSONResponse({"accident_id": placed["accident_id"].iloc[degrees.argmin()], "degrees": degrees.min()})


@routes.get("/api/matches.csv", response_class=Response)
def matches_file(selection: Selected) -> Response:
    """All the matching rows, with their narratives."""
    rows, notes = selection.rows(), selection.served.bundle.notes
    content = to_csv(rows.assign(note=" ".join(notes)) if notes else rows)
    return Response(
        content, headers={"Content-Disposition": 'attachment; filename="matches.csv"'}, media_type="text/csv"
    )


@routes.get("/api/similar")
def similar(
    served: Current,
    given: Texts,
    reply: Reply,
    text: str = "",
    accident: str | None = None,
    top: Annotated[int, Query(ge=1, le=MOST_SIMILAR)] = 10,
) -> Response:
    """What `highsea similar` gives: the accidents nearest to some findings, a description or an accident."""
    model, findings = served.opening.model, {}
    for name, found in parse_findings(model, given).items():
        groups = model.variables[name].groups  # the search knows flags, not the model's groups of them
        members = ([each for each in groups if groups[each] == state] or [state] for state in allowed_states(found))
        findings[name] = [each for some in members for each in some]
    return reply(similar_accidents(served.home).nearest(findings, text, accident, top), "similar")


@routes.get("/api/accident")
def accident(served: Current, reference: str) -> Response:
    """All that the warehouse knows of one accident, and where each value came from."""
    return JSONResponse(plain(accident_file(served.home, reference)))


@routes.get("/accident/{reference:path}", include_in_schema=False)
def accident_page(served: Current, reference: str) -> Response:
    found, declared = accident_file(served.home, reference), served.home.refreshed().variables
    facts, cited = found["accident"], [each for each in found["evidence"] if each["role"] == "cited"]
    return page(
        "accident.html",
        served,
        **found,
        say=Words({**served.opening.model.variables, **declared}),
        declared=declared,
        notes=served.bundle.notes,
        narrative=highlighted(facts["narrative"] or "", [each["sentence"] for each in cited]),
        map=_map_around(facts["longitude"], facts["latitude"]),
    )


def highlighted(text: str, sentences: Sequence[str]) -> Markup:
    """The text, escaped, with the sentences marked. They were stored with their spacing evened out."""
    patterns = {r"\s*".join(map(re.escape, "".join(sentence.split()))) for sentence in sentences if sentence.strip()}
    if not patterns:
        return escape(text)
    parts = re.split(f"({'|'.join(sorted(patterns, key=len, reverse=True))})", text)
    return Markup().join(Markup("<mark>%s</mark>") % part if number % 2 else part for number, part in enumerate(parts))


def _map_around(longitude: float | None, latitude: float | None) -> dict[str, Any] | None:
    if longitude is None or latitude is None:
        return None
    across = MAP_DEGREES / max(np.cos(np.radians(latitude)), 0.2)
    west, south, up = longitude - across, latitude - MAP_DEGREES / 1.5, 2 * MAP_DEGREES / 1.5
    land = maps.land_path(west, south, west + 2 * across, south + up)
    return {"land": land, "box": f"{west} {-south - up} {2 * across} {up}", "dot": f"M{longitude},{-latitude}h0"}
