"""The suites that compare new accident records with the trailing ones: empty cells, unknown words and their mix."""

from collections.abc import Iterator

import great_expectations.expectations as gxe
import pandas as pd

from orchestration.checks.expect import Suite, named, tolerating
from orchestration.checks.limits import ERROR, WARNING, most_divergence, most_of
from orchestration.checks.positions import OCEAN_MILES
from orchestration.checks.records import NEW_WORDING, POSITION
from orchestration.checks.release import FEWEST_TO_COMPARE, Release
from orchestration.checks.severity import in_vocabulary
from orchestration.readers.geography.coast import miles_to_port

TRAILING_RECORDS = 300
NAMES = {
    "occurred_on": "date",
    "local_time": "time",
    "latitude": "position",
    "severity": "severity",
    "event": "event",
    "location": "location",
    "ship_list": "ships",
    "flag_list": "flags",
    "ship_type_list": "ship_types",
}
WORDED = ["severity", "event", "location", "flag_list", "ship_type_list"]
MIXED = ["severity", "event", "ship_type_list"]
# Without these a record is of no use. Other fields come and go at the source, so only their loss is an error.
ESSENTIAL = {"occurred_on", "severity"}
LOST_SHARE = 0.95
# A smaller release may be one administration's backlog, with its own ships and habits.
LARGEST_BATCH = 100
# Over longer than this, as between downloads that come in any order, a source's habits do change.
LONGEST_GAP = pd.Timedelta(days=2 * 365)
COMMON_SHARE, OTHERS = 0.05, "all others"


def drift_suites(release: Release) -> Iterator[Suite]:
    """A suite a field, since the history that can be compared differs between them."""
    for column, name in NAMES.items():
        history = release.comparable(release.known, column)
        trailing = history.tail(TRAILING_RECORDS)
        # Old accidents that are added late are filled in and graded as their own years were.
        late = release.new["occurred_on"] < trailing["occurred_on"].min()
        rows = release.new.loc[~late, list(dict.fromkeys([*POSITION, column]))]
        if trailing[column].count() < FEWEST_TO_COMPARE or rows.empty:
            continue
        expectations = [_filled(rows, column, trailing[column])]
        if column == "latitude":
            rows["miles_to_port"] = _miles_to_port(rows)
            expectations.append(_near_ports(rows, _miles_to_port(trailing)))
        if column in WORDED:
            rows["category"] = _category(rows[column])
            expectations.append(_known_words(rows, column, history[column]))
        if column in MIXED and rows[column].count():
            usual = _usual_shares(_category(trailing[column]).dropna(), rows["category"].mode()[0])
            rows["mix"] = rows["category"].where(rows["category"].isin(usual.index) | rows[column].isna(), OTHERS)
            is_stale = release.new.loc[~late, "occurred_on"].median() - trailing["occurred_on"].max() > LONGEST_GAP
            expectations.append(_usual_mix(rows["mix"].dropna(), column, usual, trailing[column].count(), is_stale))
        yield Suite(f"new_{name}", rows, expectations)


def _limits(column: str, rows: int, usual: float, seen: int) -> dict:
    fail_over = most_of(rows, usual, seen, ERROR)
    if column not in ESSENTIAL:
        fail_over = max(fail_over, int(rows * LOST_SHARE))
    return {"of": rows, "usual": usual, "warn_over": most_of(rows, usual, seen, WARNING), "fail_over": fail_over}


def _filled(rows: pd.DataFrame, column: str, trailing: pd.Series) -> gxe.Expectation:
    return gxe.ExpectColumnValuesToNotBeNull(
        column=column,
        **tolerating(
            f"empty_{NAMES[column]}",
            f"new records without a readable {_spoken(column)}",
            **_limits(column, len(rows), trailing.isna().mean(), len(trailing)),
            advice="See whether the export left this field out, or now writes it another way.",
            shown=["row", "reference", column],
        ),
    )


def _near_ports(rows: pd.DataFrame, miles_before: pd.Series) -> gxe.Expectation:
    """Most accidents happen near a port. A wrong sign or digit moves them away, and only sometimes onto land."""
    return gxe.ExpectColumnValuesToBeBetween(
        column="miles_to_port",
        max_value=OCEAN_MILES,
        **tolerating(
            "remote_positions",
            f"new positions over {OCEAN_MILES} nautical miles from any port",
            **_limits(
                "latitude", rows["miles_to_port"].count(), (miles_before > OCEAN_MILES).mean(), len(miles_before)
            ),
            advice="See whether signs or hemispheres were lost or exchanged.",
            shown=POSITION,
        ),
    )


def _known_words(rows: pd.DataFrame, column: str, history: pd.Series) -> gxe.Expectation:
    seen = _category(history).value_counts()
    # Good and Turing: as many new values are to be expected as have been seen just once.
    limits = _limits(column, rows[column].count(), (seen == 1).sum() / seen.sum(), seen.sum())
    known = set(seen.index)
    if column == "severity":  # a short, closed list
        known |= set(rows.loc[in_vocabulary(rows[column]), "category"])
        limits["warn_over"] = 0
    return gxe.ExpectColumnValuesToBeInSet(
        column="category",
        value_set=sorted(known),
        **tolerating(
            f"unknown_{NAMES[column]}",
            f"new records with a wording of the {_spoken(column)} that no earlier release had",
            **limits,
            advice=NEW_WORDING,
            shown=["row", "reference", column],
        ),
    )


def _usual_shares(trailing: pd.Series, commonest_now: str) -> pd.Series:
    """Rare categories are pooled. Half a record is added to each, so that none is impossible."""
    counts = trailing.value_counts().sort_index()
    kept = counts[(counts >= COMMON_SHARE * len(trailing)) | (counts.index == commonest_now)]
    counts = pd.concat([kept, pd.Series({OTHERS: len(trailing) - kept.sum()})]) + 0.5
    return counts / counts.sum()


def _usual_mix(mix: pd.Series, column: str, usual: pd.Series, seen: int, is_stale: bool) -> gxe.Expectation:
    is_lost = mix.value_counts().max() > LOST_SHARE * len(mix)
    # An export that was filtered to the commonest severity diverges little, and would still bias the model.
    error = ERROR._replace(effect=WARNING.effect) if is_lost and column in ESSENTIAL else ERROR
    warn_over, fail_over = (most_divergence(len(mix), len(usual), seen, tolerance) for tolerance in (WARNING, error))
    may_be_true = not is_lost and (is_stale or (column not in ESSENTIAL and len(mix) < LARGEST_BATCH))
    return gxe.ExpectColumnKLDivergenceToBeLessThan(
        column="mix",
        partition_object={"values": usual.index.tolist(), "weights": usual.tolist()},
        threshold=warn_over,
        **named(
            f"mix_of_{NAMES[column]}",
            f"about the mix of the {seen:,} records before, by {_spoken(column)}",
            f"among {len(mix):,} new records",
            "See whether the export was filtered, or the publisher now codes this field another way.",
            error_at=None if may_be_true else {"threshold": fail_over},
        ),
    )


def _miles_to_port(records: pd.DataFrame) -> pd.Series:
    placed = records.dropna(subset="latitude")
    return pd.Series(miles_to_port(placed["latitude"].to_numpy(), placed["longitude"].to_numpy()), placed.index)


def _category(words: pd.Series) -> pd.Series:
    """The first of a list, without the detail that follows a dash; case and spacing aside."""
    general = words.str.replace(r"(?s)(,|\s-\s).*", "", regex=True)
    return general.str.replace(r"\s+", " ", regex=True).str.strip().str.lower()


def _spoken(column: str) -> str:
    return NAMES[column].replace("_", " ").removesuffix("s")
