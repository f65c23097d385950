"""Faults to plant in a GISIS export, given as a frame of its text cells. Each returns a spoilt copy."""

import pandas as pd

WHEN, WHERE, SEVERITY, EVENT = "Occurrence date and time", "Coordinates", "Casualty severity", "Casualty event"


def cells(column, change, share=1.0):
    """Changes a column in a random share of the rows."""

    def plant(export):
        rows = export.sample(frac=share, random_state=0).index
        spoilt = export.copy()
        spoilt.loc[rows, column] = change(export.loc[rows, column]) if callable(change) else change
        return spoilt

    return plant


def rewritten(column, pattern, replacement, share=1.0):
    return cells(column, lambda text: text.str.replace(pattern, replacement, regex=True), share)


def copied(times):
    def plant(export):
        copies = [export.assign(Reference=export["Reference"] + f"{copy}") for copy in range(times)]
        return pd.concat([export, *copies])

    return plant


def shuffled(column):
    return lambda export: export.assign(**{column: export[column].sample(frac=1, random_state=0).to_numpy()})


def exchanged(one, other):
    return lambda export: export.assign(**{one: export[other], other: export[one]})


IN_NEW_RECORDS = {
    "column added": lambda export: export.assign(Remarks="none"),
    "column lost": lambda export: export.drop(columns=WHERE),
    "column renamed": lambda export: export.rename(columns={SEVERITY: "Seriousness"}),
    "two columns exchanged": exchanged(SEVERITY, "Ship types"),
    "half the severities empty": cells(SEVERITY, "", 0.5),
    "positions empty": cells(WHERE, ""),
    "ship types empty": cells("Ship types", ""),
    "dates all 1900-01-01": cells(WHEN, "1900-01-01 00:00"),
    "times all midnight": rewritten(WHEN, r"\d\d:\d\d$", "00:00"),
    "severities reworded": rewritten(SEVERITY, r"^(.).*", r"Grade \1"),
    "ship types as codes": cells("Ship types", lambda text: "T" + text.str.len().astype(str)),
    "a fifth of the dates in the future": rewritten(WHEN, r"^20", "21", 0.2),
    "a fifth of the rows twice": lambda export: pd.concat([export, export.sample(frac=0.2, random_state=0)]),
    "every row again under a new reference": copied(1),
    "latitude and longitude swapped": rewritten(
        WHERE,
        r"^(.*) ([NS]) (.*) ([EW])$",
        lambda m: f"{m[3]} {'NS'['EW'.index(m[4])]} {m[1]} {'EW'['NS'.index(m[2])]}",
    ),
    "east and west exchanged": rewritten(WHERE, r"[EW]$", lambda m: "EW"[m[0] == "E"]),
    "half the positions in the Sahara": cells(WHERE, "23° 10.00' N 10° 20.00' E", 0.5),
    "positions at 0° 0°": cells(WHERE, "0° 0.00' N 0° 0.00' E"),
    "only the first row": lambda export: export.head(1),
    "all graded as incidents": cells(SEVERITY, "Marine incident"),
    "all graded very serious": cells(SEVERITY, "Very serious marine casualty"),
    "all events collisions": cells(EVENT, "Collision - with other ship"),
}

IN_OLD_RECORDS = {
    "four in ten gone": lambda export: export.sample(frac=0.6, random_state=0),
    "only very serious ones exported": lambda export: export[export[SEVERITY].str.startswith("Very")],
    "severities shuffled": shuffled(SEVERITY),
    "positions shuffled": shuffled(WHERE),
    "dates a year earlier": rewritten(WHEN, r"^\d{4}", lambda m: str(int(m[0]) - 1)),
    "events emptied": cells(EVENT, ""),
    "references renumbered": rewritten("Reference", "^C", "C9"),
}
