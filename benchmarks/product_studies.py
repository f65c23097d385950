"""The part of `benchmarks.product` that adds the other studies to a home and times them."""

from datetime import date

from benchmarks.measuring import apart

REAL_FLEETS = [("ships", f"ships/eu-mrv-{year}.xlsx", date(2021, 8, 1)) for year in (2018, 2020)]
REAL_TRAFFIC = [("ais", "ais/NYHarbor_2020_12_first_week.csv.gz", date(2021, 8, 1))]
REAL_EXPOSURE = [("exposure", "exposure/unctad_ships_by_flag_2011_2025.csv", date(2026, 1, 15))]
STEPS = ("mine_text", "accident_model", "risk_model", "ship_risk_model", "ais_days", "traffic_model")
ACCIDENTS_A_GULF = 5_000
GULF_DEGREES = 4


def deliveries(folder, data, seed, accidents):
    """The files of exposure, of the fleet and of AIS. Without a number of accidents, the real ones."""
    if accidents is None:
        real = REAL_EXPOSURE, REAL_FLEETS, REAL_TRAFFIC
        return [[(kind, data / path, day) for kind, path, day in files] for files in real]
    return apart(_write_synthetic, folder / "files", seed, accidents)


def _write_synthetic(folder, seed, accidents):
    """As many ships without an accident as there are accidents, and copies of the demo's gulf side by side."""
    import pandas as pd

    from orchestration.demo import risk, ship_risk, traffic

    [ais] = [file for file in traffic.write(folder, seed) if file.kind == "ais"]
    gulf = pd.read_csv(ais.path).assign(IMO="")
    copies = range(max(accidents // ACCIDENTS_A_GULF, 1))
    gulfs = [gulf.assign(MMSI=gulf["MMSI"] + 100 * n, LON=(gulf["LON"] + GULF_DEGREES * n).round(5)) for n in copies]
    pd.concat(gulfs).convert_dtypes().sort_values("BaseDateTime", kind="stable").to_csv(ais.path, index=False)
    exposure = [file for file in risk.write(folder, seed) if file.kind == "exposure"]
    return exposure, ship_risk.write(folder, seed, accidents, quiet_ships=accidents), [ais]


def command_line(highsea, add, exposure, fleet, ais, folder):
    yield "`add`, exposure", add(exposure)
    yield "`run`, with the exposure", highsea("run", repeats=1)
    yield "`appraise --example`", highsea("appraise", folder / "measures.toml", "--example", repeats=1)
    for command in (["rates"], ["forecast"], ["risk"], ["appraise", folder / "measures.toml"]):
        yield f"`{command[0]}`", highsea(*command)
    workbook = folder / "questions.xlsx"
    yield "`elicit`, write", highsea("elicit", "--example", "--out", workbook, repeats=1)
    yield "`elicit`, read and publish", highsea("elicit", workbook, repeats=1)
    yield "`sensitivity`, human error", highsea("sensitivity", "--study", "human-error")
    yield "`add`, a fleet", add(fleet)
    yield "`run`, with the fleet: two studies learnt", highsea("run", repeats=1)
    yield "`rank`", highsea("rank")
    yield "`add`, AIS", add(ais)
    yield "`run`, with the AIS: one study learnt", highsea("run", repeats=1)
    yield "`traffic`", highsea("traffic")


def step_seconds(instance):
    """The longest that Dagster recorded for each of the studies' steps, which is the run that had the work to do."""
    steps = [step for run in instance.get_runs() for step in instance.get_run_step_stats(run.run_id)]
    for name in STEPS:
        yield f"Step `{name}`", (max(each.end_time - each.start_time for each in steps if each.step_key == name), None)
