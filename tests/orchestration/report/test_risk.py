"""The risk study runs in every home, so it must describe whatever little the home has."""

import json
from dataclasses import replace

import pytest

from modeling.bundles import plain
from modeling.risk.measures import Measure
from modeling.risk.study import refusal
from orchestration.report.render import render
from orchestration.report.risk import describe
from tests.modeling.risk.fleets import YEARS, accident, bundle_of

UNRECORDED = {"loss_of_life": None, "total_loss": None, "deaths": None}
HOMES = {
    "one accident": ([accident(2015, deaths=1)], {"PAN": 10}, [2015]),
    "no ships": ([accident(year) for year in YEARS], {}),
    "other ships": ([accident(year, deaths=1) for year in YEARS], {"MLT": 10}),
    "other years": ([accident(year, deaths=1) for year in YEARS], {"PAN": 10}, YEARS, None, [1990]),
    "none very serious": ([accident(year, severity="serious") for year in YEARS], {"PAN": 10, "MLT": 1}),
    "nothing recorded": ([accident(year, severity=None, kind=None) | UNRECORDED for year in YEARS], {"PAN": 10}),
    "deaths alone": ([accident(year, deaths=2, severity=None, total_loss=None) for year in YEARS], {"PAN": 10}),
    "all filling in": ([accident(2020, deaths=1)] * 9, {"PAN": 100}, [2020], {2020: 0.3}),
    "one early year": ([accident(2011, deaths=1, lost=True)] * 9, {"PAN": 100, "MLT": 100}),
}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", HOMES)
def test_a_sparse_home_gets_figures_or_reasons(name):
    bundle = bundle_of(*HOMES[name])
    report = describe(bundle, [Measure("rafts", (0.1, 0.2), 5, (0, 0), initial_cost=(1, 1))])
    assert report["findings"] or report["limits"]
    assert "nan" not in json.dumps(plain(report)).lower()
    assert refusal(bundle, None) is None


def test_a_second_version_says_what_the_first_found():
    def version(ships):
        bundle = bundle_of([accident(year) for year in YEARS], {"PAN": ships})
        return replace(bundle, documents={**bundle.documents, "report": describe(bundle)})

    assert "Its earlier findings stand." in render(version(100), version(100))
    report = render(version(200), version(100))
    assert "The last version found: “The fleet had 10 very serious accidents per 1,000" in report
    assert "The fleet had 5 very serious" in report
