"""What the traffic models achieve on the real AIS files, and on the demo's planted effects."""

import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.measuring import data_parser, print_frame
from modeling.bundles import read_bundle
from modeling.traffic.forecast import forecast
from orchestration.definitions.execute import materialize
from orchestration.demo import traffic as demo
from orchestration.home import Home
from orchestration.operations.intake import add

REAL = {
    "New York, a week": "NYHarbor_2020_12_first_week.csv.gz",
    "New York, an hour": "NYHarbor_2020_06_30_first_hour.csv",
    "Suez": "suez_2021_03_positions.csv",
}
GROUNDING = pd.Timestamp("2021-03-23 05:40")


def study(files):
    with tempfile.TemporaryDirectory() as folder:
        home = Home(folder)
        for kind, path in files:
            add(home, kind, [path])
        materialize(home, "traffic_model")
        bundle = read_bundle(home.registry("traffic").find("champion"))
        return bundle.documents["summary"], dict(bundle.tables)


def show(title, rows):
    print_frame(title, pd.DataFrame(rows), ".3g")


def errors(name, report, variable):
    def cell(row):
        test = "" if row["method"] == "gaussian_network" else f" (p {row['p_value']:.2f})"
        return f"{row['mae']:.2f} / {row['rmse']:.2f}{test}"

    cells = {row["method"]: cell(row) for row in report["errors"] if row["variable"] == variable}
    return {"data": name, "variable": variable, "periods tested": report["tested_periods"], **cells}


def levels(name, report):
    silhouettes = {row["method"]: row["silhouette"] for row in report["comparison"]}
    return {
        "data": name,
        **silhouettes,
        "elbow": report["elbow"],
        "unchanged": report["unchanged_with_a_fifth_less_data"],
    }


def routes(name, report):
    misses = {row["method"]: row["mean_miles"] for row in report["errors"]}
    return {
        "data": name,
        **misses,
        **{key: report[key] for key in ("radius_miles", "share_within_radius", "positions_judged", "alerts")},
    }


def main():
    parser = data_parser(__doc__)
    parser.add_argument("--seeds", type=int, default=5)
    arguments = parser.parse_args()
    folder = arguments.data / "ais"
    studies = {name: study([("ais", folder / file)]) for name, file in REAL.items()}
    planted = []
    for seed in range(arguments.seeds):
        with tempfile.TemporaryDirectory() as scratch:
            planted.append(study([file[:2] for file in demo.write(Path(scratch), seed)])[0])
    summaries = {name: summary for name, (summary, _) in studies.items()} | {"Synthetic": planted[0]}

    def fitted(part):
        return [(name, summary[part]) for name, summary in summaries.items() if summary[part]]

    show("Silhouettes", [levels(*each) for each in fitted("levels")])
    rows = [errors(*each, variable) for each in fitted("forecast") for variable in ("level", "ships")]
    for path in sorted(folder.glob("daily_transits_*.csv")):
        counts = pd.read_csv(path)["transit_per_arrival_day"].to_numpy(float)[1:-1]  # the edges are cut short
        report = forecast(counts[:, None, None], np.full((1, 8), -1), 7, ["transits"]).report
        rows.append(errors(path.stem.removeprefix("daily_transits_"), report, "transits"))
    show("Forecasts: MAE / RMSE", rows)
    show("Positions half an hour ahead, and alerts", [routes(*each) for each in fitted("routes")])

    show("Circles", [{"data": name, **row} for name, report in fitted("routes") for row in report["circles"]])

    suez = studies["Suez"][1]
    periods = suez["periods"].query("observed")
    shares = (periods["ships_stopped"] / periods["ships"]).groupby(periods["period_start"] > GROUNDING)
    show("Suez: share of ships stopped", shares.agg(["size", "median", "max"]).rename_axis("blocked").reset_index())
    show(
        "Suez: alerts",
        suez["alerts"][["mmsi", "reported_at", "until", "latitude", "longitude", "kind"]].astype(str),
    )

    reports = [summary["accident_probability"] for summary in planted]
    found = pd.DataFrame([row for report in reports for row in report["coefficients"]])
    found["planted"] = found["predictor"].map(demo.EFFECTS).fillna(0)
    found["in_95"] = (found["coefficient"] - found["planted"]).abs() < 1.96 * found["standard_error"]
    columns = ["planted", "coefficient", "standard_error", "in_95"]
    show("Planted coefficients, mean over the seeds", found.groupby("predictor")[columns].mean().reset_index())
    tests = pd.DataFrame([row for report in reports for row in report["tests"]])
    show("Alerts on the synthetic accidents", tests.groupby("method").mean().reset_index())


if __name__ == "__main__":
    main()
