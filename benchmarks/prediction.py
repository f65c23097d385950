"""How well the accident model predicts beside its baselines, and how many of the demo's generating arcs it finds."""

import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.measuring import data_parser, print_table
from modeling.bundles import read_bundle
from orchestration.demo.accidents.truth import ARCS, NODES
from orchestration.home import Home

RELEASES = {
    "gisis_legacy": "2021-07-24",
    "gisis/export_2025-05_years_2020-2023.csv": "2025-05-08",
    "gisis/export_2026-01_years_2011-2023.csv": "2026-01-15",
}
MODELS = ["tsets", "ts", "tan", "nb", "logistic", "gap_blind_trees", "boosted_trees", "class_shares"]


def highsea(*arguments):
    subprocess.run([sys.executable, "-m", "orchestration.cli", *map(str, arguments)], check=True, stdout=sys.stderr)


def latest(home):
    registry = Home(home).registry("accidents")
    return read_bundle(registry.folder / registry.latest())


def print_scores(metrics):
    tests = {}
    for score in metrics["scores"]:
        place = (score["outcome"], score["scheme"], score["evidence"], score["cohort"], score["rows"])
        tests.setdefault(place, {})[score["model"]] = score
    models = [model for model in MODELS if model in next(iter(tests.values()))]
    rows = []
    for place, scores in tests.items():
        best = min(
            (scores[model] for model in ("logistic", "gap_blind_trees", "boosted_trees") if model in scores),
            key=lambda score: score["log_loss"],
        )
        lead = "{:+.3f} to {:+.3f}".format(*best["versus_tsets"]["interval"])
        own = scores["tsets"]
        rows.append(
            [
                *place,
                *(scores.get(model, {}).get("log_loss", "") for model in models),
                lead,
                own["auc"],
                own["accuracy"],
            ]
        )
    header = ["Outcome", "Scheme", "Evidence", "Waters", "Rows", *models]
    print_table([*header, "Best baseline less TSETS (95%)", "AUC", "Accuracy"], rows)

    if steps := [step for step in metrics["ablation"] if step["evidence"] == "all"]:
        rows = [[step["outcome"], step["sources"], step["arcs"], step["log_loss"]] for step in steps]
        print_table(["Ablation", "Sources", "Arcs", "Log loss"], rows)
    agreement = metrics["agreement"]
    rows = [[kind, agreement[kind]["tested"], agreement[kind]["disagree"]] for kind in ("findings", "pairs")]
    print_table(["Agreement", "Tested", "Disagree"], rows)
    passed = sum(axiom["passed"] for axiom in metrics["axioms"])
    print(f"\nDisagree: {agreement['share']:.1%}. Axioms passed: {passed} of {len(metrics['axioms'])}.")


def print_recovery(arcs):
    """The generating network has no consequences; the demo invents them afterwards, to fit each severity."""
    drawn = [arc for arc in arcs if arc["kept_by"] != "recording" and {arc["parent"], arc["child"]} <= NODES.keys()]
    right = len({(arc["parent"], arc["child"]) for arc in drawn} & set(ARCS))
    row = [len(drawn), len(ARCS), right / len(drawn), right / len(ARCS)]
    print_table(["Arcs learnt from synthetic data", "Generating", "Precision", "Recall"], [row])


def main():
    parser = data_parser(__doc__, required=False)
    parser.add_argument("--home", type=Path, help="print only the scores of this home, which has been run")
    options = parser.parse_args()
    if options.home:
        print_scores(latest(options.home).documents["metrics"])
        return
    with TemporaryDirectory() as folder:
        real, demo = Path(folder) / "real", Path(folder) / "demo"
        if options.data:
            for name, released in RELEASES.items():
                highsea("add", "accidents", options.data / name, "--released", released, "--home", real)
            highsea("run", "--thorough", "--home", real)
            print_scores(latest(real).documents["metrics"])
            highsea("add", "ships", options.data / "ships", "--released", "2021-08-01", "--home", real)
            highsea("run", "--home", real)
            print("\nWith the ship registers:")
            print_scores(latest(real).documents["metrics"])
        highsea("demo", "--home", demo)
        print_recovery(latest(demo).documents["arcs"])


if __name__ == "__main__":
    main()
