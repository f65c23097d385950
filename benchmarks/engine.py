"""Inference and learning beside pyAgrum and pgmpy, with equal answers asserted.

python -m benchmarks.engine --data DIR [--home HOME] [--only NAME ...] [--cpu]
"""

import os
import time
import warnings
from functools import partial
from pathlib import Path

import numpy as np
import pyagrum

from benchmarks.engine_peers import Agrum, Pgmpy, bic, findings
from benchmarks.measuring import data_parser
from modeling import Network, fit_parameters, learn_structure
from modeling.bundles import read_bundle
from modeling.network.frames import encode

THREADS = [1, os.cpu_count()]
PEER_SECONDS = 0.2  # A slow peer gets about this long on a sample, and its time is scaled to all the rows.
clock = time.perf_counter


def timed(function, repeats=1):
    """The shortest of some runs, and the result."""
    best = np.inf
    for _ in range(repeats):
        start = clock()
        result = function()
        best = min(best, clock() - start)
    return best, result


def with_gaps(frame, share):
    return frame.mask(np.random.default_rng(1).random(frame.shape) < share)


def shown(seconds):
    unit, scale = next(
        pair for pair in [("s", 1), ("ms", 1e3), ("µs", 1e6)] if seconds * pair[1] >= 1 or pair[1] == 1e6
    )
    return f"{seconds * scale:,.{int(seconds * scale < 10)}f} {unit}"


def report(name, work, ours, agrum=None, pgmpy=None):
    peers = [f"{shown(peer)} | {peer / ours:,.1f}×" if peer else "- | -" for peer in (agrum, pgmpy)]
    print(f"| {name} | {work} | {shown(ours)} | {' | '.join(peers)} |", flush=True)


def at_its_best(peer, measure):
    """pyAgrum's threads help with some jobs and hinder others, so it gets the better of one thread and all cores."""
    results = []
    for threads in THREADS if isinstance(peer, Agrum) else [1]:
        pyagrum.setNumberOfThreads(threads)
        results.append(measure())
    return min(results)


def peer_seconds_a_row(peer, target, cases, expected):
    def measure():
        query, answers, start = peer.querier(target), [], clock()
        while len(answers) < len(cases) and (len(answers) < 3 or clock() - start < PEER_SECONDS):
            answers.append(query(cases[len(answers)]))
        seconds = (clock() - start) / len(answers)
        np.testing.assert_allclose(answers, expected[: len(answers)], atol=1e-9)
        return seconds

    return at_its_best(peer, measure)


def compare_inference(name, network, peers, frame, target):
    ours, expected = timed(lambda: network.predict_proba(frame, target).to_numpy(), 3)
    cases = findings(frame[:2000], target)
    each = [peer_seconds_a_row(peer, target, cases, expected) for peer in peers]
    report(name, f"`predict_proba`, {len(frame):,} rows", ours, *(seconds * len(frame) for seconds in each))
    few = timed(lambda: network.predict_proba(frame[:10], target), 5)[0]
    reading = timed(lambda: findings(frame[:10], target), 5)[0]
    report(name, "`predict_proba`, 10 rows", few, *(reading + seconds * 10 for seconds in each))

    # A user's question names a few findings, which leaves far more to sum over than a table's row does.
    cases = [
        dict(list(case.items())[start % 3 :: max(1, len(case) // 3)][:3]) for start, case in enumerate(cases[:100])
    ]
    ours, expected = timed(lambda: [network.query(target, case) for case in cases], 3)
    each = [peer_seconds_a_row(peer, target, cases, expected) for peer in peers]
    report(name, "warm `query`, 3 findings", ours / len(cases), *each)


def compare_em(name, network, agrum, frames):
    """A whole call of one iteration on both sides. pyAgrum's is a straight line through two samples."""
    sample = frames[0][:6]
    pyagrum.setNumberOfThreads(1)
    while len(sample) < len(frames[0]) and timed(partial(agrum.em, sample))[0] < PEER_SECONDS:
        sample = frames[0][: 3 * len(sample)]
    engine, learnt = network.engine, fit_parameters(network, sample, max_iter=1)
    flat = engine.expected_counts(network.flat_tables, encode(sample, network.states), np.ones(len(sample)), True)[1]
    counts = dict(zip(network.variables, engine.split(flat), strict=True))

    def measure():
        few, (all_of_them, tables) = timed(partial(agrum.em, sample[:2]))[0], timed(partial(agrum.em, sample))
        for variable, table in learnt.tables.items():
            occupied = counts[variable].sum(axis=-1) > 1e-4
            np.testing.assert_allclose(table[occupied], tables[variable][occupied], atol=1e-6)
        return (all_of_them - few) / (len(sample) - 2), few

    a_row, two_rows = at_its_best(agrum, measure)
    for frame in frames:
        ours = timed(partial(fit_parameters, network, frame, max_iter=1), 3)[0]
        peer = two_rows + a_row * (len(frame) - 2)
        report(name, f"EM iteration, {len(frame):,} rows", ours, peer)


def compare_structure(name, network, peers, frame):
    ours, arcs = timed(lambda: learn_structure(frame, states=network.states), 2)
    runs = [at_its_best(peer, partial(timed, partial(peer.structure, frame))) for peer in peers]
    score, *others = (bic(frame, network.states, found) for found in [arcs, *(found for _, found in runs)])
    assert score > others[0] - 1e-6, f"{name}: pyAgrum's graph has the better BIC, by {others[0] - score:.1f}"
    leads = ", ".join(f"{round(score - other):+,}" for other in others)
    report(name, f"`learn_structure`, {len(frame):,} rows (BIC {leads})", ours, *(seconds for seconds, _ in runs))


def compare(name, network, real=None):
    peers = [Agrum(network), Pgmpy(network)]
    rows = network.sample(50_000, seed=0)
    target = max(network.variables, key=lambda variable: sum(variable in arc for arc in network.arcs))
    if real is None:
        compare_inference(name, network, peers, with_gaps(rows[:10_000], 0.3), target)
        compare_em(name, network, peers[0], [with_gaps(rows[:count], 0.15) for count in (500, 50_000)])
    else:
        compare_inference(name, network, peers, real.sample(10_000, replace=True, random_state=0), "severity")
        compare_em(name, network, peers[0], [real.sample(500, random_state=0), real])
    for count in (5_000, 20_000):
        compare_structure(name, network, peers if len(network.variables) <= 20 else peers[:1], rows[:count])


def random_network(count, seed):
    """Variables of two to four states with up to three parents each. No setting was chosen on these seeds."""
    generator = np.random.default_rng([count, seed])
    names = [f"v{number}" for number in generator.permutation(count)]
    states = {name: [f"s{state}" for state in range(generator.integers(2, 5))] for name in names}
    parents = {
        name: [names[other] for other in generator.permutation(place)[: generator.integers(4)]]
        for place, name in enumerate(names)
    }
    shapes = {name: [len(states[parent]) for parent in parents[name]] for name in names}
    tables = {name: generator.dirichlet([1] * len(states[name]), shapes[name]) for name in names}
    return Network(states, parents, tables)


def large_clique():
    """Ten roots of four states with a child for each pair: tables are small, but the roots form one clique of 4^10."""
    generator = np.random.default_rng(0)
    roots = [f"r{number}" for number in range(10)]
    parents = {f"{a}_{b}": [a, b] for a in roots for b in roots if a < b}
    tables = {name: generator.dirichlet([2] * 4, [4] * len(parents.get(name, []))) for name in [*roots, *parents]}
    network = Network(dict.fromkeys(tables, "abcd"), parents, tables)
    frame = network.sample(20, seed=0)
    frame[roots] = None
    name, agrum = "million-cell clique", Agrum(network)
    compare_inference(name, network, [agrum], frame, "r0")
    case = findings(frame[:1], "r0")[0]
    ours, expected = timed(lambda: network.query("r0", case), 5)
    report(name, "warm `query`, 45 findings", ours, peer_seconds_a_row(agrum, "r0", [case] * 20, [expected] * 20))
    compare_em(name, network, agrum, [frame[:6]])


def main():
    global clock
    parser = data_parser(__doc__)
    parser.add_argument("--home", type=Path, help="also time this home's champion on its training table")
    parser.add_argument("--only", nargs="+", help="file names, or: random, accidents, clique")
    parser.add_argument("--seed", type=int, default=0, help="for the random networks")
    parser.add_argument("--cpu", action="store_true", help="count CPU time, for a machine that is busy")
    options = parser.parse_args()
    if options.cpu:
        clock, THREADS[1:] = time.process_time, []
    warnings.simplefilter("ignore", FutureWarning)

    def wanted(name):
        return not options.only or name in options.only

    print("| Network | Work | Highsea | pyAgrum | Ratio | pgmpy | Ratio |\n|---|---|--:|--:|--:|--:|--:|")
    for path in sorted((options.data / "networks").iterdir()):
        if path.suffix != ".md" and wanted(path.name):
            compare(path.name, Network.read(path))
    for count in (12, 26, 50) if wanted("random") else ():
        compare(f"random, {count} variables", random_network(count, options.seed))
    if options.home and wanted("accidents"):
        bundle = read_bundle(options.home / "models/accidents/champion")
        network, rows = bundle.model.network, bundle.model.encode(bundle.tables["training"])
        compare("accidents", network, rows.reindex(columns=network.variables).astype("str"))
    if wanted("clique"):
        large_clique()


if __name__ == "__main__":
    main()
