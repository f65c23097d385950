"""The state of a home, from small JSON files only: it answers at once, also during a run."""

from dataclasses import asdict
from typing import Any

from orchestration.errors import InputError
from orchestration.home import Home
from orchestration.home.files import read_json
from orchestration.home.studies import STUDIES
from orchestration.operations import inbox, versions
from orchestration.operations.last_run import LastRun
from orchestration.steps.deliveries.verdicts import Verdict, judge
from orchestration.steps.inputs import fingerprint


def overview(home: Home) -> dict[str, Any]:
    if not home.root.is_dir():
        raise InputError(f"There is no home at {home.root}. `highsea add` makes one; --home names another.")
    last_run = LastRun.read(home)
    summary_file = home.warehouse.resolve().with_name("summary.json")
    summary = read_json(summary_file) if summary_file.exists() else {}
    counts = {row["delivery"]: row for row in summary.get("fct_deliveries", [])}
    return {
        "home": home.root,
        "synthetic": any(delivery.synthetic for delivery in home.deliveries),
        "up_to_date": last_run.fingerprint == fingerprint(home),
        "inbox": [path for _, path in inbox.waiting(home)],
        "refused": inbox.refused(home),
        "misplaced": inbox.misplaced(home),
        "deliveries": [_delivery(verdict, counts) for verdict in judge(home, check_new=False)],
        "coverage": summary.get("fct_coverage", []),
        "unknown_values": summary.get("fct_unknown_values", []),
        "failures": last_run.failures,
        "studies": {study: _study(home, study, last_run) for study in STUDIES},
    }


def _delivery(verdict: Verdict, counts: dict[str, dict[str, Any]]) -> dict[str, Any]:
    delivery = verdict.delivery
    counted = counts.get(delivery.id, {})
    return {
        "delivery": delivery.id,
        "kind": delivery.kind,
        "file": delivery.name,
        "layout": delivery.layout,
        "released": delivery.released,
        "state": verdict.state,
        "reason": delivery.reason,
        **{name: counted.get(name) for name in ("records", "loaded", "merged", "rejected")},
        "checks": len(verdict.findings or []),
        "failed_checks": [asdict(finding) for finding in verdict.failed],
    }


def _study(home: Home, study: str, last_run: LastRun) -> dict[str, Any]:
    registry = home.registry(study)
    champion, latest = registry.champion(), registry.latest()
    return {
        "champion": versions.summary(home, study, champion) if champion else None,
        "challenger": versions.summary(home, study, latest) if latest and latest != champion else None,
        "lacking": last_run.missing_inputs.get(study),
    }
