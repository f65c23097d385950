"""Both sides of the release checks: alarms on real GISIS releases, and faults planted in them."""

import csv
import time
from collections import Counter
from datetime import date, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

from benchmarks.measuring import EXPORT, data_parser
from benchmarks.release_faults import IN_NEW_RECORDS, IN_OLD_RECORDS, WHEN
from orchestration.checks.delivery import check_delivery
from orchestration.home import Delivery
from orchestration.readers import accidents
from orchestration.readers.reading import ReadOptions


def export_cells(data):
    """The export's text cells. Every field is quoted, which splits even the records with stray quotes."""
    header, _, body = (data / EXPORT).read_text("utf-8-sig").partition("\n")
    records = body.strip()[1:-1].split('"\n"')
    return pd.DataFrame([record.split('","') for record in records], columns=header.split(",")).replace(
        '""', '"', regex=True
    )


def delivered(path, released):
    reading = accidents.read(path, ReadOptions())
    return Delivery(path.name, "accidents", path, "", released, reading.layout, reading.source), reading


def release(export, released):
    """The cells as a file, read by the real reader."""
    with TemporaryDirectory() as folder:
        path = Path(folder) / f"{released}.csv"
        export.to_csv(path, index=False, quoting=csv.QUOTE_ALL)
        return delivered(path, released)


def failures(candidate, earlier):
    return [finding for finding in check_delivery(*candidate, earlier) if not finding.passed]


def outcome(failed):
    return "quarantined" if any(finding.blocks for finding in failed) else "warned" if failed else "passed"


def up_to(export, period, since=None):
    """The accidents from `since` to the end of a period, and the day after it."""
    released = (period + 1).start_time.date()
    return export[export[WHEN].between(str(since.start_time.date()) if since else "", str(released))], released


def replay(export, periods, cumulative=False):
    """A bulk load of all before the first period, then a release a period. Yields what failed in each."""
    earlier = [release(*up_to(export, periods[0] - 1))]
    for period in periods:
        candidate = release(*up_to(export, period, None if cumulative else period))
        failed = failures(candidate, earlier)
        yield period, failed
        if outcome(failed) != "quarantined":
            earlier = [candidate] if cumulative else [*earlier, candidate]


def real_files(data):
    """The downloads as they came: the legacy ones on one day, then the two current exports."""
    legacy = [delivered(path, date(2021, 7, 24)) for path in sorted((data / "gisis_legacy").glob("*.csv"))]
    first = delivered(data / "gisis/export_2025-05_years_2020-2023.csv", date(2025, 5, 8))
    second = delivered(data / EXPORT, date(2026, 1, 15))
    cases = [
        *((each, legacy[:at]) for at, each in enumerate(legacy)),
        (first, legacy),
        (second, [*legacy, first]),
        (second, legacy),
        (second, []),
    ]
    return [(candidate[0].name, candidate, earlier) for candidate, earlier in cases]


def planted(export, released, earlier, faults):
    """For each fault, what fails that does not fail without it."""
    anyway = {finding.check for finding in failures(release(export, released), earlier)}
    failed = {name: failures(release(fault(export), released), earlier) for name, fault in faults.items()}
    return {name: [finding for finding in found if finding.check not in anyway] for name, found in failed.items()}


def planted_in_period(export, period):
    """Faults of new records go into the period's release, and those of old ones into a whole export at its end."""
    earlier = [release(*up_to(export, period - 1))]
    new = planted(*up_to(export, period, since=period), earlier, IN_NEW_RECORDS)
    return new | planted(*up_to(export, period), earlier, IN_OLD_RECORDS)


def in_order_of_reference(export, size=35):
    """References are given out as reports come in, so these releases mix new accidents with old ones added late."""
    export = export.sort_values("Reference")
    first = (export[WHEN] < "2015").sum()
    earlier = [release(export[:first], date(2024, 1, 1))]
    for start in range(first, len(export), size):
        candidate = release(export[start : start + size], date(2024, 1, 1) + timedelta(days=len(earlier)))
        failed = failures(candidate, earlier)
        yield start, failed
        if outcome(failed) != "quarantined":
            earlier.append(candidate)


def main():
    data = data_parser(__doc__).parse_args().data
    export = export_cells(data)
    months, years = (pd.period_range("2015-01", "2023-12", freq=freq) for freq in "MY")
    files = real_files(data)
    started = time.process_time()
    series = {"The real downloads": [(name, failures(*case)) for name, *case in files]}
    seconds = time.process_time() - started
    series |= {
        "Monthly, 2015-23": list(replay(export, months)),
        "Monthly and cumulative": list(replay(export, months, cumulative=True)),
        "35 at a time, in order of reference": list(in_order_of_reference(export)),
        "Yearly": list(replay(export, years)),
        "Yearly and cumulative": list(replay(export, years, cumulative=True)),
    }
    print("| Releases | Count | Warned | Quarantined | By |\n| --- | --- | --- | --- | --- |")
    for name, results in series.items():
        outcomes = Counter(outcome(failed) for _, failed in results)
        checks = Counter(finding.check for _, failed in results for finding in failed)
        by = ", ".join(f"`{check}` {count}" for check, count in checks.most_common())
        print(f"| {name} | {len(results)} | {outcomes['warned']} | {outcomes['quarantined']} | {by} |")
    print(f"\nChecking the {len(files)} real downloads took {seconds:.1f} s of CPU time.\n")

    trials = {
        "9 months": [planted_in_period(export, month) for month in months[::13]],
        "3 years": [planted_in_period(export, year) for year in years[1::3]],
        "The 2026 export": [planted(export, date(2026, 1, 15), files[-3][2], IN_NEW_RECORDS | IN_OLD_RECORDS)],
    }
    print(f"| Fault: caught (quarantined) | {' | '.join(trials)} |\n| --- | --- | --- | --- |")
    for name in IN_NEW_RECORDS | IN_OLD_RECORDS:
        results = [[outcome(found[name]) for found in each] for each in trials.values()]
        cells = [f"{len(each) - each.count('passed')} ({each.count('quarantined')})" for each in results]
        print(f"| {name} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
