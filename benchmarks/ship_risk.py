"""The evidence for the ship-risk study: real fleets, real detentions, and a synthetic fleet with a planted truth."""

from datetime import date
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from benchmarks.measuring import RELEASES, data_parser, print_frame, timed
from modeling.ship_risk.hidden import choose_hidden
from modeling.ship_risk.variables import NO_YES
from orchestration.definitions.execute import materialize
from orchestration.demo.accidents.world import imo_number
from orchestration.demo.ship_risk import DETAINED, FOUND, ODDS, SHARES, inspect
from orchestration.home import Home
from orchestration.operations.intake import add
from orchestration.readers.gisis.layouts import CURRENT
from orchestration.readers.inspections import CATEGORIES, categories_of
from orchestration.readers.tables import write_table
from orchestration.steps.ship_risk import learn_ship_risk
from orchestration.warehouse.database import Warehouse

YEARS = range(2019, 2024)


def show(title, rows):
    print_frame(title, pd.DataFrame(rows))


def show_sections(bundle, *titles):
    report = bundle.documents["report"]
    print("\n", *bundle.notes, *report["findings"])
    for section in report["sections"]:
        if section["title"] in titles:
            show(section["title"], section["rows"])


def learn(home):
    materialize(home, "fct_ship_years", "fct_accidents", "dim_ships")
    settings = home.settings
    return timed(learn_ship_risk, Warehouse(home), settings.ship_risk, settings.training.since, home.variables)


def real_fleets(data, folder):
    """The EU MRV fleets and the next year's GISIS accidents."""
    home = Home(folder)
    for name, released in RELEASES.items():
        add(home, "accidents", [data / name], released)
    add(home, "ships", [data / "ships"], released)
    bundle, _ = learn(home.refreshed())
    show_sections(bundle, "Which ships had accidents, and when", "Beside other methods")


def tokyo_detentions(data):
    cells = pd.read_csv(data / "psc/tokyomou_detentions_deidentified.csv", dtype="str")["deficiency_codes"]
    found = cells.map(categories_of, na_action="ignore").dropna().astype("str")
    rows = pd.DataFrame({code: np.where(found.str.contains(code), "yes", "no") for code in sorted(CATEGORIES)})
    held_out = np.random.default_rng(0).random(len(rows)) < 0.25
    trials = choose_hidden(rows, dict.fromkeys(rows, NO_YES), np.ones(len(rows)), held_out).trials
    show(
        f"Tokyo detentions: {len(rows):,} of {len(cells):,} readable, {held_out.sum():,} held out",
        [
            {
                "States": trial["states"],
                "Held-out log-likelihood": f"{trial['log_likelihood']:.3f}",
                "Against the best": "{:+.3f} ({:+.3f} to {:+.3f})".format(trial["difference"], *trial["interval"]),
                "Chosen": "yes" * trial["chosen"],
            }
            for trial in trials
        ],
    )


def write_fleet(folder, count, random):
    """Files in which risk, age and an open flag multiply the odds of an accident. Returns each state's true rate."""
    ships = pd.DataFrame(
        {
            "imo": [imo_number(700_000 + number) for number in range(count)],
            "flag": random.choice(["PAN", "LBR", "NOR", "JPN"], count),
            "ship_type": random.choice(["cargo", "bulk_carrier", "container", "tanker", "passenger"], count),
            "gross_tonnage": random.lognormal(9, 1.2, count).clip(100, 200_000).round(),
            "year_built": random.integers(1980, YEARS[0], count),
            "class_society": random.choice(["dnv", "nk", "non_iacs"], count),
        }
    )
    years = ships.merge(pd.DataFrame({"year": [*YEARS, YEARS[-1] + 1]}), how="cross")
    risk = random.choice(len(SHARES), len(years), p=SHARES)
    odds = 0.002 * ODDS[risk] * 1.5 ** np.digitize(years["year"] - years["year_built"], [16, 31])
    odds *= np.where(years["flag"].isin(["PAN", "LBR"]), 1.3, 1)
    chance = odds / (1 + odds)
    struck = years[(random.random(len(years)) < chance) & years["year"].isin(YEARS)]
    accidents = {
        "Reference": [f"C7{number:06d}" for number in range(len(struck))],
        "Number of ships involved": 1,
        "Ships involved": [f"SYNTHETIC {imo} (IMO {imo})" for imo in struck["imo"]],
        "Occurrence date and time": pd.to_datetime(struck["year"].astype("str"), format="%Y")
        + pd.to_timedelta(random.integers(365, size=len(struck)), "D"),
        "Casualty event": random.choice(["Collision", "Grounding", "Fire/explosion"], len(struck)),
        "Casualty severity": random.choice(["Marine casualty", "Very serious marine casualty"], len(struck)),
    }
    write_table(ships.assign(valid_from=ships["year_built"]), folder / "ships.csv")
    write_table(pd.DataFrame(accidents).reindex(columns=list(CURRENT)), folder / "accidents.csv")
    write_table(
        inspect(years["imo"].to_numpy(), years["year"].to_numpy() - 1, risk, random), folder / "inspections.csv"
    )
    return [chance[risk == state].mean() for state in range(len(SHARES))]


def synthetic_fleet(folder, count):
    rates, home = write_fleet(folder, count, np.random.default_rng(0)), Home(folder / "home")
    for kind in ("ships", "inspections", "accidents"):
        add(home, kind, [folder / f"{kind}.csv"], date(2024, 7, 1), synthetic=True)
    bundle, seconds = learn(home.refreshed())
    show_sections(bundle, "Beside other methods", "Calibration", "How many hidden states")
    planted = np.array([DETAINED, *FOUND.values()]).T
    show(
        f"Planted and recovered states, {count:,} synthetic ships",
        [
            {
                "State": found["state"],
                "Share, planted": f"{share:.1%}",
                "Share, found": f"{found['share']:.1%}",
                "Accidents a year, planted": f"{rate:.2%}",
                "Accidents a year, found": f"{found['accident_rate']:.2%}",
                "Largest error of a finding": f"{np.abs(list(found['findings'].values()) - chances).max():.3f}",
            }
            for found, share, rate, chances in zip(
                bundle.documents["metrics"]["hidden_states"], SHARES, rates, planted, strict=True
            )
        ],
    )
    print(f"\nLearning, testing and ranking took {seconds:.1f} s of CPU time.")


def main():
    parser = data_parser(__doc__)
    parser.add_argument("--ships", type=int, default=150_000)
    options = parser.parse_args()
    with TemporaryDirectory() as folder:
        real_fleets(options.data, Path(folder) / "real")
        tokyo_detentions(options.data)
        synthetic_fleet(Path(folder), options.ships)


if __name__ == "__main__":
    main()
