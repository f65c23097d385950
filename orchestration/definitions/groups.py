"""Asset groups, chosen so that no arrow between two of them points back: the lineage reads from left to right."""

from orchestration.operations.graph import Graph


def groups_of(graph: Graph) -> dict[str, str]:
    core = [name for name in graph.reads if not graph.side_study(name)]
    marts = [name for name in core if name in graph.models and graph.models[name]["fqn"][1] == "marts"]
    feeding_core = graph.upstream(core)
    # dbt works in two stages: before and after the Python steps that read its tables and write others.
    stage_one = graph.upstream(name for name in core if name in graph.sources)
    before_marts = graph.upstream(name for name in core if name in graph.models and name not in marts)

    def group(name: str) -> str:
        if name in graph.models and graph.models[name]["resource_type"] == "seed":
            return "vocabularies"
        if study := graph.side_study(name):
            return f"{study}_intake" if name in feeding_core else study
        if name in graph.step_of:
            return graph.step_of[name].group
        return "cleaning" if name in stage_one else "fusion" if name in before_marts else "marts"

    return {name: group(name) for name in graph.reads}
