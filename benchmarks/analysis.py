"""The analyses beside pyAgrum with equal answers asserted, and the commands, report and page by themselves.

python -m benchmarks.analysis --data DIR --home HOME [--only analyses commands page intervals relearning]
"""

import json
import shutil
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from functools import partial
from itertools import combinations
from math import comb
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.measuring import HIGHSEA, data_parser, measured
from modeling.analysis.answer import answer
from modeling.analysis.explain import explain
from modeling.analysis.question import ask
from modeling.analysis.sensitivity import sensitivity
from modeling.bundles import Model, read_bundle
from orchestration.home import Home
from orchestration.readers.tables import write_table

RESAMPLES = 20
CLICK = """async (state) => {
  const start = performance.now();
  state.dispatchEvent(new MouseEvent("click", { bubbles: true }));
  const painted = async (element, change) => {
    await new Promise((done) => new MutationObserver(done).observe(element, change));
    await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
    return performance.now() - start;
  };
  const answer = document.querySelector("#answer");
  return Promise.all([painted(answer, { childList: true }), painted(document.body, { attributes: true })]);
}"""


def analyses(data, champion):
    from benchmarks.engine import at_its_best, timed
    from benchmarks.engine_peers import Agrum

    print("| Network | Analysis | Highsea | pyAgrum | Ratio |\n|---|---|--:|--:|--:|")
    networks = data / "networks"
    for name, path in {
        "accidents": champion,
        "alarm": networks / "alarm.bif",
        "hepar2": networks / "hepar2.bif",
    }.items():
        opening = ask(read_bundle(path))
        row = opening.network.sample(1).iloc[0].drop(opening.target)
        question = ask(opening, given=row.iloc[:: len(row) // 6][:6].to_dict())
        peer = Agrum(question.network)
        jobs = {
            "Mutual information and each state's effect": (information, information_by_pyagrum),
            "Shapley values of six findings": (contributions, contributions_by_pyagrum),
        }
        for job, (ours, theirs) in jobs.items():
            seconds, result = timed(partial(ours, question), 5)
            peer_seconds, expected = at_its_best(peer, partial(timed, partial(theirs, peer, question), 3))
            assert all(abs(value - expected[key]) < 1e-5 for key, value in result.items())
            times = f"{1000 * seconds:.1f} ms | {1000 * peer_seconds:.1f} ms | {peer_seconds / seconds:.1f}×"
            print(f"| {name} | {job} | {times} |")


def information(question):
    return {item["variable"]: item["mutual_information"] for item in sensitivity(question)["variables"]}


def information_by_pyagrum(peer, question):
    """One propagation for each state of the target gives every pair's joint distribution."""
    import pyagrum

    inference = pyagrum.LazyPropagation(peer.model)
    inference.setEvidence(question.evidence)
    belief, given_state = inference.posterior(question.target).toarray(), []
    for state in question.states:
        inference.setEvidence({**question.evidence, question.target: state})
        given_state.append({name: inference.posterior(name).toarray() for name in question.network.variables})
    bits = {}
    for name in question.network.variables:
        joint = belief[:, None] * [posteriors[name] for posteriors in given_state]
        apart = np.outer(belief, joint.sum(axis=0))
        bits[name] = joint[joint > 0] @ np.log2(joint[joint > 0] / apart[joint > 0])
    return bits


def contributions(question):
    return {item["variable"]: item["contribution"] for item in explain(question)["findings"]}


def contributions_by_pyagrum(peer, question):
    query, names = peer.querier(question.target), list(question.evidence)
    subsets = [frozenset(some) for size in range(len(names) + 1) for some in combinations(names, size)]
    chance = {known: query({name: question.evidence[name] for name in known})[question.index] for known in subsets}
    return {
        name: sum(
            (chance[known | {name}] - chance[known]) / len(names) / comb(len(names) - 1, len(known))
            for known in subsets
            if name not in known
        )
        for name in names
    }


def commands(data, champion):
    from orchestration.report.render import render

    def show(label, seconds, megabytes):
        print(f"| {label} | {seconds:.2f} s | {megabytes:,.0f} MB |", flush=True)

    print("| Cold command | Time | Peak memory |\n|---|--:|--:|")
    show("`import pgmpy.models`, for scale", *measured(sys.executable, "-c", "import pgmpy.models"))
    given = ["--given", "waters=open_sea", "--given", "ship_type=fishing"]
    for arguments in (
        ["query", *given],
        ["explain", *given],
        ["sensitivity"],
        ["scenarios", "--worst", "3"],
        ["trends"],
    ):
        show(
            f"`{' '.join(arguments).replace(' '.join(given), 'with two findings')}`",
            *measured(*HIGHSEA, *arguments, "--model", champion),
        )
    alarm = data / "networks/alarm.bif"
    rows = ask(read_bundle(alarm)).network.sample(1_000_000)
    rows = rows.mask(np.random.default_rng(0).random(rows.shape) < 0.3)
    with tempfile.TemporaryDirectory() as folder:
        for count, suffix in ((1000, "csv"), (100_000, "csv"), (len(rows), "csv"), (len(rows), "parquet")):
            file, out = Path(folder) / f"in.{suffix}", Path(folder) / f"out.{suffix}"
            write_table(rows[:count], file)
            command = [*HIGHSEA, "score", file, "--target", "HR", "--out", out, "--model", alarm]
            show(f"`score`, {count:,} rows of alarm, {suffix}", *measured(*command, repeats=1))
    bundle, start = read_bundle(champion), time.perf_counter()
    size = len(render(bundle, bundle).encode())
    print(f"\nThe report takes {time.perf_counter() - start:.2f} s to make and has {size / 1024:,.0f} KB.")


def page(data, champion):
    from playwright.sync_api import sync_playwright

    print("| Explorer, from a click to the next painted frame | Median | Slowest of 40 |\n|---|--:|--:|")
    command = [*HIGHSEA, "explore", "--port", "0", "--json", "--model", champion]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server, sync_playwright() as playwright:
        try:
            address = json.loads("".join(server.stdout.readline() for _ in range(3)))["url"]
            tab = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
            for label, query in {"One scenario": "", "Two scenarios": "?compare=1"}.items():
                tab.goto(address + query)
                tab.wait_for_selector("body:not([aria-busy]) .card")
                # Eight findings are entered and taken back, again and again.
                states = tab.locator(".name + .state").all()[:16:2] * 5
                both = np.array([state.evaluate(CLICK) for state in states]).T
                for part, times in zip(("beliefs and answer", "with the explanation"), both, strict=True):
                    print(f"| {label}: {part} | {np.median(times):.0f} ms | {max(times):.0f} ms |")
        finally:
            server.terminate()


def intervals(data, champion):
    """Are the intervals as wide as the spread of answers when the tables are fitted again to resampled rows?"""

    def refitted(study, opening, random):
        learner = study.learner()
        for _ in range(RESAMPLES):
            learner.training = replace(learner.training, weights=random.poisson(study.weights).astype(float))
            yield Model(learner.fit(opening.network.arcs), learner.variables)

    beside_the_spread(champion, refitted)


def relearning(data, champion):
    """The same when bins, groups and arcs are learnt again too. This takes minutes."""

    def relearnt(study, opening, random):
        for _ in range(RESAMPLES):
            rows = random.integers(len(study.frame), size=len(study.frame))
            frame = study.frame.iloc[rows].reset_index(drop=True)
            yield replace(study, frame=frame, weights=study.weights[rows]).learner().model()

    beside_the_spread(champion, relearnt)


def beside_the_spread(champion, resampled):
    from modeling.accidents.study import study_of

    bundle, random = read_bundle(champion), np.random.default_rng(0)
    study, opening = study_of(bundle), ask(bundle)
    models = list(resampled(study, opening, random))
    names = [name for name in opening.network.variables if name != opening.target]
    cases = [row.dropna() for _, row in study.frame[names].sample(200, random_state=0).iterrows()]
    print("| Findings | Stated half-width | 1.96 standard deviations | Answers inside |\n|--:|--:|--:|--:|")
    for count in (1, 3, 6):
        questions = [row.sample(frac=1, random_state=random)[:count].to_dict() for row in cases]
        low, high = np.array([answer(ask(opening, given=each))["interval"][opening.state] for each in questions]).T
        again = np.array(
            [model.predict_proba(pd.DataFrame(questions), opening.target)[opening.state] for model in models]
        )
        stated, spread = 50 * np.median(high - low), 196 * np.median(again.std(axis=0, ddof=1))
        print(
            f"| {count} | {stated:.1f} points | {spread:.1f} points | {((low <= again) & (again <= high)).mean():.0%} |"
        )


def main():
    parts = {part.__name__: part for part in (analyses, commands, page, intervals, relearning)}
    parser = data_parser(__doc__)
    parser.add_argument("--home", type=Path, required=True, help="a home with an accident champion")
    parser.add_argument("--only", nargs="+", choices=parts, default=["analyses", "commands", "page", "intervals"])
    options = parser.parse_args()
    for name in options.only:
        parts[name](options.data, Home(options.home).registry("accidents").find("champion"))
        print()


if __name__ == "__main__":
    main()
