"""The one dependency graph of Python steps and dbt models."""

from collections.abc import Iterable
from graphlib import TopologicalSorter
from typing import Any

from orchestration.discovery import modules_of
from orchestration.home import Home
from orchestration.steps.deliveries.landing import landing_step
from orchestration.steps.step import SIDE_STUDIES, Step
from orchestration.warehouse import dbt


class Graph:
    def __init__(self, home: Home) -> None:
        found = [value for module in modules_of("orchestration.steps") for value in vars(module).values()]
        steps = {step.name: step for step in [landing_step(home), *found] if isinstance(step, Step)}
        self.steps = list(steps.values())
        self.step_of = {output: step for step in self.steps for output in step.writes}
        self.sources = dbt.sources(home)
        self._nodes = dbt.manifest(home)["nodes"]
        self.models = {node["name"]: node for node in self._nodes.values() if _is_built(node)}
        self.reads = {output: set(step.reads) for output, step in self.step_of.items()}
        self.reads |= {name: self._model_reads(node) for name, node in self.models.items()}
        # A declared table that no step writes stays empty.
        self.reads = {name: reads & self.reads.keys() for name, reads in self.reads.items()}

    def upstream(self, names: Iterable[str]) -> list[str]:
        """The names and all that they depend on, each after what it reads."""
        found: dict[str, list[str]] = {}
        pending = sorted(names)
        while pending:
            if (name := pending.pop()) not in found:
                found[name] = sorted(self.reads[name])
                pending += found[name]
        return list(TopologicalSorter(found).static_order())

    def side_study(self, name: str) -> str | None:
        labels = self.models[name]["tags"] if name in self.models else [self.step_of[name].group]
        return next((label for label in labels if label in SIDE_STUDIES), None)

    def _model_reads(self, node: dict[str, Any]) -> set[str]:
        reads = set()
        for parent in node["depends_on"].get("nodes", []):
            if parent.startswith("source."):
                reads.add(parent.split(".", 2)[2])
            elif _is_built(self._nodes[parent]):
                reads.add(self._nodes[parent]["name"])
            else:
                reads |= self._model_reads(self._nodes[parent])
        return reads


def _is_built(node: dict[str, Any]) -> bool:
    return node["resource_type"] in ("model", "seed") and node["config"]["materialized"] != "ephemeral"
