"""The inputs of `benchmarks.product`, and its measurements through Python, the web API and Dagster.

Imports are inside the functions, which run in processes of their own: a child's peak memory starts at its parent's.
"""

import json
import os
import resource
import signal
import subprocess
import time
import timeit
from functools import partial

from benchmarks.measuring import HIGHSEA, megabytes
from benchmarks.product_studies import step_seconds

FINDINGS = ["waters=open_sea", "ship_type=fishing"]
COLUMNS = ["severity", "accident_type", "ship_type", "waters", "sea_area", "gross_tonnage", "port_distance", "ship_age"]
ROUTES = ["query", "explain", "sensitivity", "table?by=sea_area", "worst", "trends", "matches", "matches.csv"]
ROUTES += ["similar?text=engine room fire", "traffic", *(f"risk?view={view}" for view in ("rates", "forecast", "loss"))]


def write_synthetic(folder, seed, count):
    from orchestration.demo import accidents

    return accidents.write(folder, seed, count)


def write_tables(folder):
    """The warehouse's accidents and narratives as a user's files. Returns one accident's reference."""
    from orchestration.home import Home
    from orchestration.readers.tables import write_table
    from orchestration.warehouse.database import published

    with published(Home(folder / "home")) as warehouse:
        cases = warehouse.sql(f"select {', '.join(COLUMNS)} from fct_accidents order by accident_id").df()
        write_table(cases, folder / "cases.csv")
        narratives = warehouse.sql("select accident_id, narrative from int_accident_narratives order by all").df()
        write_table(narratives, folder / "narratives.csv")
        return warehouse.sql("select max(reference) from fct_accidents").fetchall()[0][0]


def quickest(work):
    """Wall seconds, at best, of up to five calls: no more are started after a second."""
    times = []
    while len(times) < 5 and sum(times) < 1:
        times.append(timeit.timeit(work, number=1))
    return min(times)


def peak_so_far():
    return megabytes(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)


def python(folder):
    import pandas as pd

    from modeling import fit_parameters, learn_structure, load_model
    from modeling.analysis.explain import explain
    from modeling.analysis.question import ask
    from modeling.analysis.sensitivity import sensitivity
    from modeling.bundles import read_bundle
    from nlp.lexicon.concepts import load_lexicon
    from nlp.pipeline.miner import Miner
    from orchestration.report.render import render

    champion, given = folder / "home/models/accidents/champion", dict(each.split("=") for each in FINDINGS)
    bundle = read_bundle(champion)
    model, rows = bundle.model, bundle.tables["training"]
    states, miner = model.encode(rows), Miner(load_lexicon())
    narratives = pd.read_csv(folder / "narratives.csv")["narrative"].dropna().tolist()
    features = {
        "`load_model`": lambda: load_model(champion),
        "`query`": lambda: model.query("severity", given),
        "`explain`": lambda: explain(ask(bundle, "severity", given)),
        "`sensitivity`": lambda: sensitivity(ask(bundle, "severity")),
        "`predict_proba`, training rows": lambda: model.predict_proba(rows, "severity"),
        "`fit_parameters`, 10 iterations": lambda: fit_parameters(model.network, states, max_iter=10, tol=0),
        "`learn_structure`": lambda: learn_structure(states[COLUMNS[:5]].dropna()),
        "`Miner.read`, all narratives": lambda: list(miner.read(narratives)),
        "`render`, the report": lambda: render(bundle),
    }
    return [(feature, (quickest(work), peak_so_far())) for feature, work in features.items()]


def front_door(folder):
    start = time.perf_counter()
    import highsea

    home, given = highsea.open_home(folder / "home"), dict(each.split("=") for each in FINDINGS)
    model = home.champion()
    results = [("`import highsea`, and open the champion", (time.perf_counter() - start, peak_so_far()))]
    features = {
        "`model.query`, with its interval": lambda: model.query("loss_of_life", given),
        "`home.table`, all accidents": lambda: home.table("fct_accidents"),
        "`home.similar`": lambda: home.similar(given, "engine room fire"),
        "`home.rates`": home.rates,
        "`home.forecast`": home.forecast,
        "`home.loss_of_life`": home.loss_of_life,
        "`home.appraise`": lambda: home.appraise(folder / "measures.toml"),
    }
    return results + [(feature, (quickest(work), peak_so_far())) for feature, work in features.items()]


def web(folder):
    import httpx

    def get(path):
        question = {"target": "severity", "given": FINDINGS}
        client.get(httpx.URL(path).copy_merge_params(question)).raise_for_status()

    start = time.perf_counter()
    command = [*HIGHSEA, "explore", "--port", "0", "--json", "--home", folder / "home"]
    server = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
    try:
        url = json.loads("".join(server.stdout.readline() for _ in range(3)))["url"]
        with httpx.Client(base_url=url, timeout=600, trust_env=False) as client:
            get("/")
            starting = time.perf_counter() - start
            routes = [(f"`/api/{route}`", (quickest(partial(get, f"/api/{route}")), None)) for route in ROUTES]
    finally:
        server.send_signal(signal.SIGINT)
        usage = os.wait4(server.pid, 0)[2]
    return [("`explore`, to the first page", (starting, megabytes(usage.ru_maxrss))), *routes]


def dagster(folder):
    start = time.perf_counter()
    import dagster as dg

    from orchestration.definitions.automation import CHECK_INBOX
    from orchestration.definitions.instance import open_instance
    from orchestration.definitions.location import definitions
    from orchestration.home import Home

    home = Home(folder / "home")
    repository = definitions(home).get_repository_def()
    results = [("Import and load the definitions", (time.perf_counter() - start, peak_so_far()))]
    with open_instance(home) as instance:
        [run] = instance.get_run_records(limit=1, ascending=True)
        results.append(("Job `retrain`, within the first `run`", (run.end_time - run.start_time, None)))
        results += step_seconds(instance)
        schedule, sensor = repository.get_schedule_def("monthly_retrain"), repository.get_sensor_def("new_files")
        quiet = {"loggers": {"console": {"config": {"log_level": "CRITICAL"}}}}
        features = {
            "Schedule tick": lambda: schedule(dg.build_schedule_context(instance)),
            "Sensor tick": lambda: sensor(dg.build_sensor_context(instance)),
            "Job `check_inbox`": lambda: repository.get_job(CHECK_INBOX).execute_in_process(quiet, instance=instance),
        }
        return results + [(feature, (quickest(work), peak_so_far())) for feature, work in features.items()]
