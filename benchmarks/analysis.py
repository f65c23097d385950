"""The analyses beside pyAgrum with equal answers asserted, the speed of the page, and the intervals' coverage.

python -m benchmarks.analysis --data DIR --home HOME [--only analyses page intervals]
"""

import json
import shutil
import subprocess
from dataclasses import replace
from functools import partial
from itertools import combinations
from math import comb
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.measuring import HIGHSEA, data_parser
from modeling.analysis.answer import answer
from modeling.analysis.explain import explain
from modeling.analysis.question import ask
from modeling.analysis.sensitivity import sensitivity
from modeling.bundles import read_bundle
from modeling.validation.folds import Fold
from orchestration.home import Home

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
        opening = ask(read_bundle(path).model.network)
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
    """Do the intervals hold the answers of models that are learnt again, arcs and all, from resampled accidents?"""
    from modeling.accidents.study import study_of

    bundle, random = read_bundle(champion), np.random.default_rng(0)
    study, opening = study_of(bundle), ask(bundle)
    accidents = study.frame["accident_id"].factorize()[0]
    models = []
    for _ in range(RESAMPLES):
        times = random.poisson(size=accidents.max() + 1)[accidents]
        drawn = Fold("bootstrap", "", times > 0, times == 0)
        models.append(replace(study, weights=study.weights * times, fold_frame=None).learner(drawn).model())
    names = [name for name, each in opening.model.variables.items() if each.role in ("condition", "event")]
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
    parts = {part.__name__: part for part in (analyses, page, intervals)}
    parser = data_parser(__doc__)
    parser.add_argument("--home", type=Path, required=True, help="a home with an accident champion")
    parser.add_argument("--only", nargs="+", choices=parts, default=list(parts))
    options = parser.parse_args()
    for name in options.only:
        parts[name](options.data, Home(options.home).registry("accidents").find("champion"))
        print()


if __name__ == "__main__":
    main()
