"""The accident study: the Python steps between its dbt models, its training table and its model."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import dagster as dg

from modeling.bundles import Bundle, read_bundle, write_bundle
from orchestration.checks.descriptions import TRAINING
from orchestration.definitions.active_run import ActiveRun
from orchestration.definitions.inputs import deliveries, own_file, settings
from orchestration.definitions.metadata import check_result, plain_metadata
from orchestration.definitions.specs import DECLARATIONS, code_version, keys_of, table_specs
from orchestration.definitions.studies import model_asset, not_run, optional_asset, publish_model
from orchestration.errors import CheckFailed, MissingInput
from orchestration.home import Home
from orchestration.home.files import digest, file_hash, remove, staged, visible
from orchestration.home.studies import ACCIDENTS
from orchestration.operations import alerts
from orchestration.steps.accidents import kinds, model, places, weather
from orchestration.steps.deliveries.verdicts import in_use
from orchestration.steps.publish import benchmark

_STEPS = "orchestration/steps/accidents"
_MARTS = (
    "fct_accidents",
    "fct_causal_relations",
    "fct_text_mentions",
    "fct_deliveries",
    "fct_coverage",
    "fct_releases",
)


def assets(home: Home) -> list[dg.AssetsDefinition]:
    @dg.multi_asset(
        specs=table_specs(
            home,
            ["derived.user_corrections", "derived.user_vocabulary", "derived.variables"],
            deps=map(own_file, ["variables.toml", "corrections.csv", "vocabularies"]),
            code=[f"{_STEPS}/user_files.py", "orchestration/readers", *DECLARATIONS],
            group="landing",
        )
    )
    def read_user_files(context: dg.AssetExecutionContext, run: dg.ResourceParam[ActiveRun]) -> Iterator[Any]:
        """The declared variables, and the home's corrections and vocabularies, which outrank what is shipped."""
        from orchestration.steps.accidents.user_files import load_user_files

        files = run.home.user_file("corrections.csv"), run.home.user_file("vocabularies")
        yield from run.write_tables(context, lambda: load_user_files(run.warehouse, run.home.variables, *files))

    @dg.multi_asset(
        specs=table_specs(
            home,
            ["derived.accident_places"],
            deps=keys_of("int_accidents", "landing.ports"),
            code=[f"{_STEPS}/places.py", "orchestration/readers/geography", "orchestration/readers/ports.py"],
            group="places",
        )
    )
    def accident_places(context: dg.AssetExecutionContext, run: dg.ResourceParam[ActiveRun]) -> Iterator[Any]:
        """Each accident's sea area, nearest port, UTC time and time of day, and whether it is on the open sea."""
        yield from run.write_tables(context, lambda: places.locate_accidents(run.warehouse))

    @dg.multi_asset(
        specs=table_specs(
            home,
            ["derived.accident_weather"],
            deps=[*keys_of("int_accidents", "derived.accident_places"), deliveries("weather"), *settings("weather")],
            code=[f"{_STEPS}/weather.py", "orchestration/readers"],
            group="places",
        )
    )
    def accident_weather(context: dg.AssetExecutionContext, run: dg.ResourceParam[ActiveRun]) -> Iterator[Any]:
        """ERA5 wind and waves at each accident's position and UTC hour. What is not covered stays unknown."""
        from orchestration.readers.open_meteo.fill import fill_gaps

        def fill(points: Any, sampled: Any) -> Any:
            filled, progress = fill_gaps(run.home, points, sampled)
            if progress and progress.faults:
                run.outcome.alert(alerts.weather_alert(progress.faults))
            return filled, progress

        files = [each.path for each in in_use(run.home, "weather")]
        yield from run.write_tables(context, lambda: weather.sample_at_accidents(run.warehouse, files, fill))

    @dg.multi_asset(
        specs=table_specs(
            home,
            [f"derived.text_{name}" for name in ("findings", "factors", "evidence", "conclusions", "relations")],
            deps=[*keys_of("int_texts", "fct_reports"), *map(own_file, ["lexicon.toml", "variables.toml"])],
            code=[f"{_STEPS}/text.py", f"{_STEPS}/mining.py", "nlp", *DECLARATIONS],
            group="text",
        )
    )
    def mine_text(context: dg.AssetExecutionContext, run: dg.ResourceParam[ActiveRun]) -> Iterator[Any]:
        """The factors, causal relations and stated weather in every narrative and report."""
        from orchestration.steps.accidents.mining import cached_findings
        from orchestration.steps.accidents.text import mine_texts

        yield from run.write_tables(context, lambda: mine_texts(run.warehouse, partial(cached_findings, run.home)))

    @dg.multi_asset(
        specs=table_specs(
            home,
            ["derived.learnt_types"],
            deps=keys_of("int_texts", "int_accident_values"),
            code=[f"{_STEPS}/text.py", "modeling/accidents/narrative_type.py", "nlp/grammar", *DECLARATIONS],
            group="text",
        )
    )
    def learnt_types(context: dg.AssetExecutionContext, run: dg.ResourceParam[ActiveRun]) -> Iterator[Any]:
        """For each narrative without a recorded type of accident, the type that narratives like it have."""
        from orchestration.steps.accidents.text import learn_types

        yield from run.write_tables(context, lambda: learn_types(run.warehouse))

    return [read_user_files, accident_places, accident_weather, mine_text, learnt_types, training_table, accident_model]


@optional_asset(
    "training_table",
    "expectations",
    TRAINING,
    deps=[
        *keys_of(*_MARTS),
        deliveries("accidents"),
        *map(own_file, ["expert.toml", "variables.toml", "expectations"]),
        *settings("training"),
    ],
    code_version=code_version(
        f"{_STEPS}/training_rows.py",
        f"{_STEPS}/years.py",
        "modeling/analysis/reporting.py",
        "orchestration/checks",
        *DECLARATIONS,
        ACCIDENTS.code,
    ),
    group_name="accidents",
    kinds={"python", "greatexpectations"},
)
def training_table(context: dg.AssetExecutionContext, run: dg.ResourceParam[ActiveRun]) -> Iterator[Any]:
    """The accidents to learn from, with the text and expert evidence on arcs. A failed check stops the study."""
    home, key = run.home, dg.AssetKey("training_table")
    if not (releases := in_use(home, "accidents")):
        yield not_run(key, run, ACCIDENTS, MissingInput("no accidents; add some with `highsea add accidents`"))
        return
    with run.working(context):
        from orchestration.checks.training import check_training_table
        from orchestration.steps.accidents import training_rows

        expert = home.user_file("expert.toml")
        bundle = training_rows.gather(run.warehouse, home.settings.training, home.variables, releases, expert)
        declared = bundle.documents["recipe"]["variables"]
        findings = check_training_table(bundle.tables["training"], declared, home.user_files)
        if context.selected_asset_check_keys:
            yield check_result(key, "expectations", findings)
        if not context.selected_asset_keys:
            return
        if errors := [each for each in findings if each.blocks]:
            raise CheckFailed("\n".join(map(alerts.describe, errors)))
        run.outcome.alert(*(alerts.training_alert(each) for each in findings if not each.passed))
        remove(_kept(home))
        with staged(_kept(home)) as draft:
            write_bundle(draft, bundle)
    shown = {"dagster/row_count": len(bundle.tables["training"]), **plain_metadata(training_rows.facts(bundle))}
    yield run.result(key, digest(list(map(file_hash, visible(_kept(home))))), shown)


@model_asset(ACCIDENTS, reads=["training_table"], code=[f"{_STEPS}/model.py"])
def accident_model(context: dg.AssetExecutionContext, run: dg.ResourceParam[ActiveRun]) -> Iterator[Any]:
    """Learns the network, scores it on held-out years beside the baselines and the champion, and publishes it."""
    home = run.home

    def learn() -> Bundle:
        return model.learn_and_validate(read_bundle(_kept(home)), benchmark(home, ACCIDENTS), thorough=home.thorough)

    yield from publish_model(context, run, ACCIDENTS, learn, model.facts, kinds.ais_if_heard(run.warehouse))


def _kept(home: Home) -> Path:
    return home.build / "training_table"
