"""What is new since the last champion, for a manager: kinds of data, not file names, and conclusions, not arcs."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from modeling.analysis.question import Question, ask, unit_of
from modeling.analysis.wording import Words, listed, percent, points_between
from modeling.bundles import Bundle
from orchestration.report import ship_risk, traffic
from orchestration.report.findings import leading_names

DELIVERED = {
    "accidents": "accident file",
    "ships": "ship register",
    "inspections": "inspection list",
    "ports": "port list",
    "weather": "weather file",
    "reports": "investigation report",
    "ais": "AIS file",
    "exposure": "fleet table",
}
NOTABLE_COVERAGE, NOTABLE_CHANGE = 0.05, 0.01


def news(previous: Bundle, bundle: Bundle, changes: dict[str, Any]) -> Iterator[str]:
    """`changes` is what `modeling.analysis.changes.compare` gives for the two."""
    yield from _data(changes["data"]["deliveries"], bool(changes["settings"]))
    old, new, unit = changes["data"]["rows"]["old"], changes["data"]["rows"]["new"], unit_of(bundle)
    if old is not None and new is not None:
        more = f"{abs(new - old):,} {'more' if new > old else 'fewer'} {unit}{'s' * (abs(new - old) != 1)}"
        yield f"No new {unit}s to learn from." if new == old else f"It learnt from {more} than before."
    if bundle.study == "traffic" and "places" in bundle.tables:
        yield from traffic.changes(previous, bundle)
    if bundle.study == "risk":
        was, now = (each.documents["report"]["findings"] for each in (previous, bundle))
        moved = [finding for finding in was if finding not in now]
        yield f"The last version found: “{' '.join(moved)}”" if moved else "Its earlier findings stand."
    if previous.model and bundle.model:
        before, after = ask(previous), ask(bundle)
        yield from _coverage(before, after)
        own = ship_risk.changes(previous, bundle) if bundle.study == "ship-risk" else []
        yield from [*own, *_conclusions(before, after)] or ["The conclusions are unchanged."]


def _data(deliveries: dict[str, list[dict[str, str]]], settings_changed: bool) -> Iterator[str]:
    redated = {each["id"] for each in deliveries["added"]} & {each["id"] for each in deliveries["removed"]}
    for verb, words in (("added", "New data"), ("removed", "Taken out")):
        kinds = Counter(DELIVERED.get(each["kind"], "file") for each in deliveries[verb] if each["id"] not in redated)
        if kinds:
            yield f"{words}: {listed([_counted(count, kind) for kind, count in kinds.items()])}."
    if redated:
        yield f"The date of {_counted(len(redated), 'file')} was corrected."
    if settings_changed:
        yield "A setting, one of your own files or Highsea itself has changed."


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}s" if count > 1 else f"{'an' if noun[0] in 'aeiouAEIOU' else 'a'} {noun}"


def _coverage(before: Question, after: Question) -> Iterator[str]:
    old, new, say = _known(before), _known(after), Words({**before.model.variables, **after.model.variables})
    moved = [
        f"{say.name(name)} for {percent(new.get(name, 0), 0)} (was {percent(old.get(name, 0), 0)})"
        for name in old | new
        if abs(new.get(name, 0) - old.get(name, 0)) >= NOTABLE_COVERAGE
    ]
    if moved and old and new:
        yield f"Now known: {listed(moved, most=4)}."


def _known(question: Question) -> dict[str, float]:
    cases = question.training
    return {name: cases.counts(name).sum() / len(cases) for name in question.variables} if cases else {}


def _conclusions(before: Question, after: Question) -> Iterator[str]:
    say = after.say
    for target in after.model.targets:
        if target not in before.model.variables:
            yield f"The model now also answers about {say.name(target)}."
            continue
        now = ask(after, target)
        if now.state not in before.model.variables[target].recorded:
            continue
        old, new = (asked.heading()["probability"] for asked in (ask(before, target, state=now.state), now))
        if abs(new - old) >= min(NOTABLE_CHANGE, old / 10):
            yield (
                f"The chance that {say.name(target)} is “{say.state(target, now.state)}” went from {percent(old)} to "
                f"{percent(new)} ({points_between(old, new)} points)."
            )
    if before.target == after.target and set(was := leading_names(before)) != set(leading := leading_names(after)):
        yield f"What tells most is now {listed(leading) or 'nothing'}; it was {listed(was) or 'nothing'}."
