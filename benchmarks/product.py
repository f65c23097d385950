"""Time and peak memory of each feature through each interface, at four sizes. See docs/figures/product.md."""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import product_interfaces as interfaces
from benchmarks import product_studies as studies
from benchmarks.measuring import HIGHSEA, RELEASES, apart, data_parser, measured, print_table

SEED = 90210  # used nowhere else, so nothing was tuned on it
ACCIDENTS = {"small": 500, "real": None, "real-size": 5_000, "tenfold": 50_000}
TITLES = {size: f"Synthetic, {count:,}" if count else "Real GISIS" for size, count in ACCIDENTS.items()}
GIVEN = [word for finding in interfaces.FINDINGS for word in ("--given", finding)]
RUN, IDLE_RUN, QUERY = "`run`", "`run`, nothing new", "`query`"


def command_line(highsea, add, deliveries, folder):
    """Each command in a new process. Those that change the home or take long are timed once."""
    yield "`add`, all files", add(deliveries)
    yield RUN, highsea("run", repeats=1)
    yield IDLE_RUN, highsea("run", repeats=3)
    yield QUERY, highsea("query", "severity", *GIVEN, repeats=3)
    reference = apart(interfaces.write_tables, folder)
    cases = folder / "cases.csv"
    commands = {
        "`status`": ["status"],
        "`trace`": ["trace", reference],
        "`missing`": ["missing", "--out", folder / "missing.csv", "--overwrite"],
        "`explain`": ["explain", "severity", *GIVEN],
        "`sensitivity`": ["sensitivity", "severity"],
        "`scenarios`": ["scenarios"],
        "`trends`": ["trends"],
        "`similar`": ["similar", *GIVEN, "--text", "engine room fire"],
        "`score`, all accidents": ["score", cases, "--out", folder / "scored.csv"],
        "`extract`, all narratives": ["extract", folder / "narratives.csv", "--column", "narrative", "--json"],
        "`compare`": ["compare", "severity", *GIVEN, "--versus", "ship_type=tanker"],
        "`report`": ["report", "--out", folder / "report.html"],
        "`export`": ["export", folder / "network.xdsl"],
        "`models`": ["models"],
        "`diff`": ["diff", "1", "1"],
    }
    for feature, arguments in commands.items():
        yield feature, highsea(*arguments)
    yield "`learn`, all accidents", highsea("learn", cases, "--target", "severity", "--out", folder / "new", repeats=1)


def measure(size, data, repeats):
    """Seconds and megabytes by interface and feature."""
    results = {}

    def keep(interface, figures):
        for feature, figure in figures:
            results[interface, feature] = figure
            print(size, interface, feature, shown(figure), file=sys.stderr)

    def highsea(*arguments, repeats=repeats):
        return measured(*HIGHSEA, *arguments, "--home", folder / "home", repeats=repeats)

    def add(deliveries):
        adds = [highsea("add", kind, path, "--released", released, repeats=1) for kind, path, released in deliveries]
        return sum(seconds for seconds, _ in adds), max(peak for _, peak in adds)

    with TemporaryDirectory() as name:
        folder = Path(name)
        if size == "real":
            deliveries = [("accidents", data / path, released) for path, released in RELEASES.items()]
        else:
            deliveries = apart(interfaces.write_synthetic, folder / "files", SEED, ACCIDENTS[size])
        keep("CLI", command_line(highsea, add, deliveries, folder))
        keep(
            "CLI", studies.command_line(highsea, add, *studies.deliveries(folder, data, SEED, ACCIDENTS[size]), folder)
        )
        keep("Python", apart(interfaces.python, folder))
        keep("Python", apart(interfaces.front_door, folder))
        keep("Web API", interfaces.web(folder))
        keep("Dagster", apart(interfaces.dagster, folder))
    interface_order = [interface for interface, _ in results]
    return dict(sorted(results.items(), key=lambda item: interface_order.index(item[0][0])))


def shown(figure):
    seconds, peak = figure
    time = f"{seconds * 1000:.3g} ms" if seconds < 0.1 else f"{seconds:.3g} s"
    return f"{time}, {peak:,.0f} MB" if peak else time


def print_results(results, pgmpy, start):
    def tenfold(key):
        both = {"real-size", "tenfold"} <= results.keys()
        return f"{results['tenfold'][key][0] / results['real-size'][key][0]:.1f}" if both else ""

    def row(interface, feature, cell, ratio=""):
        return [interface, feature, *(cell(figures) for figures in results.values()), ratio]

    def share(part, whole=None):
        return lambda figures: f"{figures['CLI', part][0] / (whole or figures['CLI', RUN])[0]:.1%}"

    rows = [
        row(*key, lambda figures, key=key: shown(figures[key]), tenfold(key)) for key in next(iter(results.values()))
    ]
    rows += [
        row("CLI", "`--help`", lambda _: shown(start)),
        row("Python", "`import pgmpy.models`, for scale", lambda _: shown(pgmpy)),
        row("**Target**", "Nothing new / whole run: under 20%", share(IDLE_RUN)),
        row("**Target**", "Cold `query` / that import: under 50%", share(QUERY, pgmpy)),
    ]
    print_table(["Interface", "Feature", *map(TITLES.get, results), "Tenfold ratio (at most 12)"], rows)


def main():
    parser = data_parser(__doc__, required=False)
    parser.add_argument("--sizes", nargs="+", choices=ACCIDENTS, help="default: all; real only with --data")
    parser.add_argument("--repeats", type=int, default=1, help="of each short command; the quickest counts")
    options = parser.parse_args()
    sizes = options.sizes or [size for size in ACCIDENTS if size != "real" or options.data]
    if "real" in sizes and not options.data:
        parser.error("the size real needs --data")
    results = {size: measure(size, options.data, options.repeats) for size in sizes}
    print_results(results, measured(sys.executable, "-c", "import pgmpy.models"), measured(*HIGHSEA, "--help"))


if __name__ == "__main__":
    main()
