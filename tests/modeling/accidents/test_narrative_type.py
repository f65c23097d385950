import random

import pandas as pd

from modeling.accidents.narrative_type import LEAST_EXAMPLES, learnt_types, relearn_types

WORDS = {"fire": "smoke galley flames hot", "occupational": "ladder cook wrist hospital"}


def synthetic(count, words=WORDS):
    pick = random.Random(1)
    types = pick.choices(sorted(words), k=count)
    narratives = [
        f"On day {n} the ship " + " ".join(pick.choices(words[each].split(), k=3)) for n, each in enumerate(types)
    ]
    return pd.DataFrame({"narrative": narratives, "accident_type": types, "from_narrative": [[]] * count})


def test_types_are_recovered_and_a_text_in_other_words_gets_none():
    rows = synthetic(300)
    wanted = pd.Series(rows.index >= 200)
    rows.loc[299, "narrative"] = "Le navire a sombré"
    found = learnt_types(rows["narrative"], rows["accident_type"].mask(wanted), wanted)
    assert found.to_dict() == rows["accident_type"][200:299].to_dict()


def test_too_few_examples_teach_nothing():
    rows = synthetic(LEAST_EXAMPLES)
    wanted = pd.Series(rows.index == 0)
    assert learnt_types(rows["narrative"], rows["accident_type"].mask(wanted), wanted).empty


def test_a_fold_forgets_what_other_rows_taught_and_learns_from_recorded_types_only():
    by_rules = synthetic(400, {"sinking": WORDS["fire"]}).assign(from_narrative=[["accident_type"]] * 400)
    learnt = by_rules[:1].assign(accident_type="collision", type_is_learnt=True)
    others = pd.concat([synthetic(150), by_rules]).assign(type_is_learnt=False)
    rows = pd.concat([learnt, others], ignore_index=True)
    assert list(relearn_types(rows)["accident_type"]) == ["fire", *others["accident_type"]]
    assert relearn_types(rows[:50])["accident_type"].isna().tolist() == [True] + [False] * 49
