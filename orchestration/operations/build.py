"""Runs steps and dbt models on the build file. Whatever they need that is missing or stale is built first."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from modeling.errors import ModelError
from orchestration.errors import CheckFailed, InputError
from orchestration.home import Home
from orchestration.home.files import remove
from orchestration.operations.graph import Graph
from orchestration.operations.progress import Progress
from orchestration.steps.inputs import fingerprint
from orchestration.steps.step import SIDE_STUDIES, Facts, Lacking, Step
from orchestration.warehouse import database, dbt

EXPECTED_ERRORS = (InputError, ModelError, CheckFailed, OSError)


class FailedFindings(CheckFailed):
    def __init__(self, facts: dict[str, Facts]) -> None:
        self.facts = facts
        errors = [finding for each in facts.values() for finding in each.get("findings", []) if finding.blocks]
        super().__init__(" ".join(f"Expected {e.expected}; found {e.observed}. {e.advice}" for e in errors))


class Build:
    def __init__(self, home: Home, *, afresh: bool = False) -> None:
        self.home = home
        self.graph = Graph(home)
        self.errors: dict[str, Exception] = {}
        self.announce: Callable[[str], None] = lambda work: None
        self.progress = Progress.read(home)
        current = fingerprint(home)
        if afresh or self.progress.fingerprint != current or not home.build_file.exists():
            self._start_over(current)
        self.progress.complete = False
        self.progress.failures = {}
        self.progress.save(home)

    def is_built(self, names: Iterable[str]) -> bool:
        return all(name in self.progress.done for name in names)

    def bring_up(self, names: Iterable[str]) -> None:
        """Build what is missing of `names` and their inputs, with as few calls of dbt as the order allows."""
        order = self.graph.upstream(names)
        while missing := [name for name in order if name not in self.progress.done]:
            ready = (name for name in missing if name in self.graph.step_of and self.is_built(self.graph.reads[name]))
            if output := next(ready, None):
                self.run_step(self.graph.step_of[output])
                continue
            batch: list[str] = []
            for name in missing:
                if name in self.graph.models and self.is_built(self.graph.reads[name].difference(batch)):
                    batch.append(name)
            self.raise_problems(self.run_models(batch))

    def run_step(self, step: Step) -> dict[str, Facts]:
        """Run a step and return the facts of each output. `lacking` among them says why it holds nothing."""
        self.bring_up(self.graph.reads[step.writes[0]])
        self.announce(step.name.replace("_", " "))
        tables = [name for name in step.writes if name in self.graph.sources]
        try:
            with self._recording_failure(step.name):
                facts = self._facts_of(step)
        except Exception as error:
            if isinstance(error, Lacking):
                reason = self.progress.lacking.setdefault(step.study, str(error))
            elif step.group in SIDE_STUDIES and tables:  # the accident model may read them, and goes on without
                reason = self.progress.failures[step.name]
            else:
                raise
            facts = {output: {"lacking": reason} for output in step.writes}
            for name in tables:
                database.write_table(self.home, name)
        for name, rows in database.row_counts(self.home, tables).items():
            facts[name]["rows"] = rows
        self._note(facts)
        return facts

    def run_models(self, names: Iterable[str]) -> list[Any]:
        """Build and test dbt models, and return dbt's results."""
        names = set(names)
        self.bring_up({read for name in names for read in self.graph.reads[name]} - names)
        self.announce(f"dbt: build and test {len(names)} table{'s' * (len(names) > 1)}")
        # The open connection keeps the database in memory; dbt would open and checkpoint it for every node.
        with self._recording_failure("dbt"), database.connect(self.home):
            results = dbt.build(self.home, sorted(names))
        failed = [result.node for result in results if result.status == "fail"]
        unsound = {parent.rpartition(".")[2] for test in failed for parent in test.depends_on.nodes}
        built = [result.node.name for result in results if result.status == "success"]
        counts = database.row_counts(self.home, [name for name in built if name in names - unsound])
        self._note({name: {"rows": rows} for name, rows in counts.items()})
        return results

    def raise_problems(self, results: list[Any]) -> None:
        if problems := dbt.problems(results):
            with self._recording_failure(f"dbt ({problems[0].partition(':')[0]})"):
                raise CheckFailed("\n".join(problems))

    def _facts_of(self, step: Step) -> dict[str, Facts]:
        for name in step.reads:
            if name not in self.graph.sources and (reason := self.progress.done.get(name, {}).get("lacking")):
                raise Lacking(reason)
        reported = step(self.home)
        shared = {key: value for key, value in reported.items() if key not in step.writes}
        facts = {output: {**shared, **reported.get(output, {})} for output in step.writes}
        findings = [finding for each in facts.values() for finding in each.get("findings", [])]
        if step.check == "stop" and any(finding.blocks for finding in findings):
            raise FailedFindings(facts)
        return facts

    @contextmanager
    def _recording_failure(self, name: str) -> Iterator[None]:
        try:
            yield
        except Lacking:
            raise
        except Exception as error:
            is_expected = isinstance(error, EXPECTED_ERRORS)
            self.errors[name] = error
            self.progress.failures[name] = str(error) if is_expected else f"{type(error).__name__}: {error}"
            raise

    def _note(self, facts: dict[str, Facts]) -> None:
        self.progress.done |= facts
        self.progress.save(self.home)

    def _start_over(self, current: str) -> None:
        # The record goes first: a crash must not leave it describing tables that are gone.
        self.progress = Progress(thorough=self.home.thorough)
        self.progress.save(self.home)
        for path in self.home.build.glob(f"{self.home.build_file.name}*"):
            remove(path)
        for name in self.graph.sources.keys() - self.graph.step_of.keys():
            database.write_table(self.home, name)
        self.progress.fingerprint = current


def bring_up(home: Home, *names: str) -> Build:
    """Build the named tables or outputs without Dagster, raising whatever stops one."""
    with home.locked():
        build = Build(home.refreshed())
        build.bring_up(names)
    for error in build.errors.values():
        raise error
    return build
