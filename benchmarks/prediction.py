"""How well the accident model predicts beside its baselines, and how many of the demo's generating arcs it finds."""

import argparse
import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from modeling.bundles import read_bundle
from orchestration.demo.accidents.truth import ARCS
from orchestration.home import Home

RELEASES = {
    "gisis_legacy": "2021-07-24",
    "gisis/export_2025-05_years_2020-2023.csv": "2025-05-08",
    "gisis/export_2026-01_years_2011-2023.csv": "2026-01-15",
}
MODELS = ["tsets", "ts", "tan", "nb", "logistic", "boosted_trees", "class_shares"]


def highsea(*arguments):
    subprocess.run([sys.executable, "-m", "orchestration.cli", *map(str, arguments)], check=True, stdout=sys.stderr)


def champion(home):
    return read_bundle(Home(home).registry("accidents").find("champion"))


def print_table(header, rows):
    print()
    for row in [header, ["---"] * len(header), *rows]:
        print("|", " | ".join(f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in row), "|")


def print_scores(metrics):
    tests = {}
    for score in metrics["scores"]:
        place = (score["outcome"], score["scheme"], score["evidence"], score["cohort"], score["rows"])
        tests.setdefault(place, {})[score["model"]] = score
    rows = [[*place, *(scores[model]["log_loss"] for model in MODELS)] for place, scores in sorted(tests.items())]
    print_table(["Outcome", "Scheme", "Evidence", "Waters", "Rows", *MODELS], rows)

    rows = []
    for model, score in next(iter(tests.values())).items():
        versus = score["versus_tsets"]
        gap = "{:+.3f} ({:+.3f} to {:+.3f})".format(versus["difference"], *versus["interval"]) if versus else ""
        rows.append([model, score["log_loss"], gap, score["accuracy"], score["auc"], score["calibration"]["error"]])
    print_table(["Headline", "Log loss", "Less TSETS's (95%)", "Accuracy", "AUC", "Calibration error"], rows)

    steps = [step for step in metrics["ablation"] if step["evidence"] == "all"]
    rows = [[step["outcome"], step["sources"], step["arcs"], step["log_loss"]] for step in steps]
    print_table(["Ablation", "Sources", "Arcs", "Log loss"], rows)
    gap = max(marginal["gap"] for marginal in metrics["marginals"] if marginal["observed"] >= 0.9)
    passed = sum(axiom["passed"] for axiom in metrics["axioms"])
    print(f"\nLargest gap in a well-observed marginal: {gap:.1%}. Axioms passed: {passed} of {len(metrics['axioms'])}.")


def print_recovery(arcs):
    rows = []
    for label, kept in {
        "All": arcs,
        "Without those that only connect": [a for a in arcs if a["kept_by"] != "connection"],
    }.items():
        right = len({(arc["parent"], arc["child"]) for arc in kept} & set(ARCS))
        rows.append([label, len(kept), len(ARCS), right / len(kept), right / len(ARCS)])
    print_table(["Arcs on synthetic data", "Learnt", "Generating", "Precision", "Recall"], rows)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=os.environ.get("HIGHSEA_REAL_DATA"))
    parser.add_argument("--home", type=Path, help="a home that has been run on the real files, instead of a new one")
    parser.add_argument("--demo", type=Path, help="a home in which the demo has been run, instead of a new one")
    options = parser.parse_args()
    with TemporaryDirectory() as folder:
        real, demo = options.home or Path(folder) / "real", options.demo or Path(folder) / "demo"
        if options.data and not options.home:
            for name, released in RELEASES.items():
                highsea("add", "accidents", options.data / name, "--released", released, "--home", real)
            highsea("run", "--home", real)
        if real.exists():
            print_scores(champion(real).documents["metrics"])
        if not options.demo:
            highsea("demo", "--home", demo)
        print_recovery(champion(demo).documents["arcs"])


if __name__ == "__main__":
    main()
