"""Whether a ship-risk model may become champion. One that cannot rank may: its rate for the whole fleet holds."""

from modeling.bundles import Bundle

# The latest years, on which it is tested, may still lack much of their reports.
MOST_MISCOUNT = 3
LEAST_EXCESS_LOSS = 0.02


def refusal(bundle: Bundle, champion: Bundle | None) -> str | None:
    metrics = bundle.documents["metrics"]
    own, flat = metrics["scores"]["network"], metrics["scores"]["fleet_rate"]
    expected, observed = own["expected_accidents"], metrics["tested_on"]["accidents"]
    if not observed / MOST_MISCOUNT <= expected <= observed * MOST_MISCOUNT:
        return f"in its test it expected {expected:,.0f} accidents, and there were {observed:,}"
    if flat["versus_network"]["interval"][1] < -LEAST_EXCESS_LOSS * flat["log_loss"]:
        return "its forecasts are clearly worse than giving every ship the fleet's rate"
    if champion and champion.documents["metrics"]["better_than_chance"]:
        theirs = champion.documents["metrics"]["scores"]["network"]
        if own["auc_interval"][1] < theirs["auc_interval"][0]:
            return f"it ranks ships clearly worse than the champion (AUC {own['auc']:.2f} against {theirs['auc']:.2f})"
    return None
