"""The result of `modeling.analysis.changes.compare` in words, for the report and for `highsea diff`."""

from typing import Any

from modeling.analysis.wording import Words, listed, number, percent, points_between, words

MOST_NAMED = 8


def change_sentences(changes: dict[str, Any]) -> list[str]:
    rows, sentences = changes["data"]["rows"], []
    if None not in rows.values() and rows["old"] != rows["new"]:
        sentences.append(f"The training rows went from {rows['old']:,} to {rows['new']:,}.")
    deliveries = {
        verb: {each["id"]: f"{each['file']} ({each['released']})" for each in moved}
        for verb, moved in changes["data"]["deliveries"].items()
    }
    if redated := {key: text for key, text in deliveries["added"].items() if key in deliveries["removed"]}:
        sentences.append(f"Deliveries redated: {listed(sorted(redated.values()), MOST_NAMED)}.")
    for verb in ("added", "removed"):
        named = {
            "Deliveries": sorted(text for key, text in deliveries[verb].items() if key not in redated),
            "Variables": changes["variables"][verb],
            "Arcs": [" → ".join(arc) for arc in changes["arcs"][verb]],
        }
        sentences += [f"{kind} {verb}: {listed(items, MOST_NAMED)}." for kind, items in named.items() if items]
    if changes["settings"]:
        moves = [
            f"{each['name']} from {_setting(each['old'])} to {_setting(each['new'])}" for each in changes["settings"]
        ]
        sentences.append(f"Settings and files changed: {listed(moves, MOST_NAMED)}.")
    sentences += map(_cut, changes["cut_points"])
    return sentences or ["The data, settings, variables, arcs and cut points are the same."]


def change_table(changes: dict[str, Any]) -> list[list[str]]:
    """A row for each figure: its name, old value, new value and change."""
    outcomes = [pair | {"name": Words().findings(dict([pair["name"].split("=", 1)]))} for pair in changes["outcomes"]]
    rows = []
    for pair in [*outcomes, *changes["scenarios"]]:
        change = "" if None in pair.values() else f"{points_between(pair['old'], pair['new'])} points"
        rows.append([pair["name"], percent(pair["old"]), percent(pair["new"]), change])
    for pair in changes["metrics"]:
        change = "" if None in pair.values() else number(round(pair["new"], 3) - round(pair["old"], 3), signed=True)
        rows.append([f"Validation: {words(pair['name'])}", number(pair["old"]), number(pair["new"]), change])
    return rows


def _cut(change: dict[str, Any]) -> str:
    old, new = change["old"] or [], change["new"] or []
    if any(not isinstance(item, str) for item in old + new):
        edges = [listed([f"{edge:g}" if not isinstance(edge, str) else edge for edge in each]) for each in (old, new)]
        return f"{change['name']} is now cut at {edges[1] or 'no point'}, not {edges[0] or 'no point'}."
    moves = {"gained": [item for item in new if item not in old], "lost": [item for item in old if item not in new]}
    told = "; ".join(f"{verb} {listed(items, MOST_NAMED)}" for verb, items in moves.items() if items)
    return f"{change['name']} {told or 'has its states in another order'}."


def _setting(value: Any) -> str:
    return "none" if value is None else str(value)
